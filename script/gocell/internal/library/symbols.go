// Code generated from reviewed.txt by go test -run Symbols -update. DO NOT EDIT.

package library

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"container/heap"
	"container/list"
	"container/ring"
	"context"
	"crypto/md5"
	cryptorand "crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"hash/crc64"
	"hash/fnv"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"io/ioutil"
	"log"
	"math"
	"math/big"
	"math/bits"
	"math/cmplx"
	mathrand "math/rand"
	mathrandv2 "math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"warpbook/script/gocell/internal/box"
)

func standardSymbols(importPath string) map[string]any {
	switch importPath {
	case "bufio":
		return map[string]any{
			"ErrAdvanceTooFar": box.Variable(bufio.ErrAdvanceTooFar), "ErrBadReadCount": box.Variable(bufio.ErrBadReadCount),
			"ErrBufferFull": box.Variable(bufio.ErrBufferFull), "ErrFinalToken": box.Variable(bufio.ErrFinalToken),
			"ErrInvalidUnreadByte": box.Variable(bufio.ErrInvalidUnreadByte),
			"ErrInvalidUnreadRune": box.Variable(bufio.ErrInvalidUnreadRune), "ErrNegativeAdvance": box.Variable(bufio.ErrNegativeAdvance),
			"ErrNegativeCount": box.Variable(bufio.ErrNegativeCount), "ErrTooLong": box.Variable(bufio.ErrTooLong),
			"MaxScanTokenSize": untyped{bufio.MaxScanTokenSize}, "NewReadWriter": bufio.NewReadWriter, "NewReader": bufio.NewReader,
			"NewReaderSize": bufio.NewReaderSize, "NewScanner": bufio.NewScanner, "NewWriter": bufio.NewWriter,
			"NewWriterSize": bufio.NewWriterSize, "ReadWriter": (*bufio.ReadWriter)(nil), "Reader": (*bufio.Reader)(nil),
			"ScanBytes": bufio.ScanBytes, "ScanLines": bufio.ScanLines, "ScanRunes": bufio.ScanRunes, "ScanWords": bufio.ScanWords,
			"Scanner": (*bufio.Scanner)(nil), "SplitFunc": (*bufio.SplitFunc)(nil), "Writer": (*bufio.Writer)(nil),
		}
	case "bytes":
		return map[string]any{
			"Buffer": (*bytes.Buffer)(nil), "Clone": bytes.Clone, "Compare": bytes.Compare, "Contains": bytes.Contains,
			"ContainsAny": bytes.ContainsAny, "ContainsFunc": bytes.ContainsFunc, "ContainsRune": bytes.ContainsRune, "Count": bytes.Count,
			"Cut": bytes.Cut, "CutPrefix": bytes.CutPrefix, "CutSuffix": bytes.CutSuffix, "Equal": bytes.Equal, "EqualFold": bytes.EqualFold,
			"ErrTooLarge": box.Variable(bytes.ErrTooLarge), "Fields": bytes.Fields, "FieldsFunc": bytes.FieldsFunc,
			"FieldsFuncSeq": bytes.FieldsFuncSeq, "FieldsSeq": bytes.FieldsSeq, "HasPrefix": bytes.HasPrefix, "HasSuffix": bytes.HasSuffix,
			"Index": bytes.Index, "IndexAny": bytes.IndexAny, "IndexByte": bytes.IndexByte, "IndexFunc": bytes.IndexFunc,
			"IndexRune": bytes.IndexRune, "Join": bytes.Join, "LastIndex": bytes.LastIndex, "LastIndexAny": bytes.LastIndexAny,
			"LastIndexByte": bytes.LastIndexByte, "LastIndexFunc": bytes.LastIndexFunc, "Lines": bytes.Lines, "Map": bytes.Map,
			"MinRead": untyped{bytes.MinRead}, "NewBuffer": bytes.NewBuffer, "NewBufferString": bytes.NewBufferString,
			"NewReader": bytes.NewReader, "Reader": (*bytes.Reader)(nil), "Repeat": bytes.Repeat, "Replace": bytes.Replace,
			"ReplaceAll": bytes.ReplaceAll, "Runes": bytes.Runes, "Split": bytes.Split, "SplitAfter": bytes.SplitAfter,
			"SplitAfterN": bytes.SplitAfterN, "SplitAfterSeq": bytes.SplitAfterSeq, "SplitN": bytes.SplitN, "SplitSeq": bytes.SplitSeq,
			"Title": bytes.Title, "ToLower": bytes.ToLower, "ToLowerSpecial": bytes.ToLowerSpecial, "ToTitle": bytes.ToTitle,
			"ToTitleSpecial": bytes.ToTitleSpecial, "ToUpper": bytes.ToUpper, "ToUpperSpecial": bytes.ToUpperSpecial,
			"ToValidUTF8": bytes.ToValidUTF8, "Trim": bytes.Trim, "TrimFunc": bytes.TrimFunc, "TrimLeft": bytes.TrimLeft,
			"TrimLeftFunc": bytes.TrimLeftFunc, "TrimPrefix": bytes.TrimPrefix, "TrimRight": bytes.TrimRight,
			"TrimRightFunc": bytes.TrimRightFunc, "TrimSpace": bytes.TrimSpace, "TrimSuffix": bytes.TrimSuffix,
		}
	case "compress/gzip":
		return map[string]any{
			"BestCompression": untyped{gzip.BestCompression}, "BestSpeed": untyped{gzip.BestSpeed},
			"DefaultCompression": untyped{gzip.DefaultCompression}, "ErrChecksum": box.Variable(gzip.ErrChecksum),
			"ErrHeader": box.Variable(gzip.ErrHeader), "Header": (*gzip.Header)(nil), "HuffmanOnly": untyped{gzip.HuffmanOnly},
			"NewReader": gzip.NewReader, "NewWriter": gzip.NewWriter, "NewWriterLevel": gzip.NewWriterLevel,
			"NoCompression": untyped{gzip.NoCompression}, "Reader": (*gzip.Reader)(nil), "Writer": (*gzip.Writer)(nil),
		}
	case "compress/zlib":
		return map[string]any{
			"BestCompression": untyped{zlib.BestCompression}, "BestSpeed": untyped{zlib.BestSpeed},
			"DefaultCompression": untyped{zlib.DefaultCompression}, "ErrChecksum": box.Variable(zlib.ErrChecksum),
			"ErrDictionary": box.Variable(zlib.ErrDictionary), "ErrHeader": box.Variable(zlib.ErrHeader),
			"HuffmanOnly": untyped{zlib.HuffmanOnly}, "NewReader": zlib.NewReader, "NewReaderDict": zlib.NewReaderDict,
			"NewWriter": zlib.NewWriter, "NewWriterLevel": zlib.NewWriterLevel, "NewWriterLevelDict": zlib.NewWriterLevelDict,
			"NoCompression": untyped{zlib.NoCompression}, "Resetter": (*zlib.Resetter)(nil), "Writer": (*zlib.Writer)(nil),
		}
	case "container/heap":
		return map[string]any{
			"Fix": heap.Fix, "Init": heap.Init, "Interface": (*heap.Interface)(nil), "Pop": heap.Pop, "Push": heap.Push,
			"Remove": heap.Remove,
		}
	case "container/list":
		return map[string]any{
			"Element": (*list.Element)(nil), "List": (*list.List)(nil), "New": list.New,
		}
	case "container/ring":
		return map[string]any{
			"New": ring.New, "Ring": (*ring.Ring)(nil),
		}
	case "context":
		return map[string]any{
			"AfterFunc": context.AfterFunc, "Background": context.Background, "CancelCauseFunc": (*context.CancelCauseFunc)(nil),
			"CancelFunc": (*context.CancelFunc)(nil), "Canceled": box.Variable(context.Canceled), "Cause": context.Cause,
			"Context": (*context.Context)(nil), "DeadlineExceeded": box.Variable(context.DeadlineExceeded), "TODO": context.TODO,
			"WithCancel": context.WithCancel, "WithCancelCause": context.WithCancelCause, "WithDeadline": context.WithDeadline,
			"WithDeadlineCause": context.WithDeadlineCause, "WithTimeout": context.WithTimeout, "WithTimeoutCause": context.WithTimeoutCause,
			"WithValue": context.WithValue, "WithoutCancel": context.WithoutCancel,
		}
	case "crypto/md5":
		return map[string]any{
			"BlockSize": untyped{md5.BlockSize}, "New": md5.New, "Size": untyped{md5.Size}, "Sum": md5.Sum,
		}
	case "crypto/rand":
		return map[string]any{
			"Int": cryptorand.Int, "Read": cryptorand.Read, "Reader": box.Variable(cryptorand.Reader), "Text": cryptorand.Text,
		}
	case "crypto/sha1":
		return map[string]any{
			"BlockSize": untyped{sha1.BlockSize}, "New": sha1.New, "Size": untyped{sha1.Size}, "Sum": sha1.Sum,
		}
	case "crypto/sha256":
		return map[string]any{
			"BlockSize": untyped{sha256.BlockSize}, "New": sha256.New, "New224": sha256.New224, "Size": untyped{sha256.Size},
			"Size224": untyped{sha256.Size224}, "Sum224": sha256.Sum224, "Sum256": sha256.Sum256,
		}
	case "encoding/base64":
		return map[string]any{
			"CorruptInputError": (*base64.CorruptInputError)(nil), "Encoding": (*base64.Encoding)(nil), "NewDecoder": base64.NewDecoder,
			"NewEncoder": base64.NewEncoder, "NewEncoding": base64.NewEncoding, "NoPadding": base64.NoPadding,
			"RawStdEncoding": box.Variable(base64.RawStdEncoding), "RawURLEncoding": box.Variable(base64.RawURLEncoding),
			"StdEncoding": box.Variable(base64.StdEncoding), "StdPadding": base64.StdPadding,
			"URLEncoding": box.Variable(base64.URLEncoding),
		}
	case "encoding/binary":
		return map[string]any{
			"Append": binary.Append, "AppendByteOrder": (*binary.AppendByteOrder)(nil), "AppendUvarint": binary.AppendUvarint,
			"AppendVarint": binary.AppendVarint, "BigEndian": box.Variable(binary.BigEndian), "ByteOrder": (*binary.ByteOrder)(nil),
			"Decode": binary.Decode, "Encode": binary.Encode, "LittleEndian": box.Variable(binary.LittleEndian),
			"MaxVarintLen16": untyped{binary.MaxVarintLen16}, "MaxVarintLen32": untyped{binary.MaxVarintLen32},
			"MaxVarintLen64": untyped{binary.MaxVarintLen64}, "NativeEndian": box.Variable(binary.NativeEndian),
			"PutUvarint": binary.PutUvarint, "PutVarint": binary.PutVarint, "Read": binary.Read, "ReadUvarint": binary.ReadUvarint,
			"ReadVarint": binary.ReadVarint, "Size": binary.Size, "Uvarint": binary.Uvarint, "Varint": binary.Varint, "Write": binary.Write,
		}
	case "encoding/csv":
		return map[string]any{
			"ErrBareQuote": box.Variable(csv.ErrBareQuote), "ErrFieldCount": box.Variable(csv.ErrFieldCount),
			"ErrQuote": box.Variable(csv.ErrQuote), "ErrTrailingComma": box.Variable(csv.ErrTrailingComma), "NewReader": csv.NewReader,
			"NewWriter": csv.NewWriter, "ParseError": (*csv.ParseError)(nil), "Reader": (*csv.Reader)(nil), "Writer": (*csv.Writer)(nil),
		}
	case "encoding/hex":
		return map[string]any{
			"AppendDecode": hex.AppendDecode, "AppendEncode": hex.AppendEncode, "Decode": hex.Decode, "DecodeString": hex.DecodeString,
			"DecodedLen": hex.DecodedLen, "Dump": hex.Dump, "Dumper": hex.Dumper, "Encode": hex.Encode, "EncodeToString": hex.EncodeToString,
			"EncodedLen": hex.EncodedLen, "ErrLength": box.Variable(hex.ErrLength), "InvalidByteError": (*hex.InvalidByteError)(nil),
			"NewDecoder": hex.NewDecoder, "NewEncoder": hex.NewEncoder,
		}
	case "encoding/json":
		return map[string]any{
			"Compact": json.Compact, "Decoder": (*json.Decoder)(nil), "Delim": (*json.Delim)(nil), "Encoder": (*json.Encoder)(nil),
			"HTMLEscape": json.HTMLEscape, "Indent": json.Indent, "InvalidUTF8Error": (*json.InvalidUTF8Error)(nil),
			"InvalidUnmarshalError": (*json.InvalidUnmarshalError)(nil), "Marshal": json.Marshal, "MarshalIndent": json.MarshalIndent,
			"Marshaler": (*json.Marshaler)(nil), "MarshalerError": (*json.MarshalerError)(nil), "NewDecoder": json.NewDecoder,
			"NewEncoder": json.NewEncoder, "Number": (*json.Number)(nil), "RawMessage": (*json.RawMessage)(nil),
			"SyntaxError": (*json.SyntaxError)(nil), "Token": (*json.Token)(nil), "Unmarshal": json.Unmarshal,
			"UnmarshalFieldError": (*json.UnmarshalFieldError)(nil), "UnmarshalTypeError": (*json.UnmarshalTypeError)(nil),
			"Unmarshaler": (*json.Unmarshaler)(nil), "UnsupportedTypeError": (*json.UnsupportedTypeError)(nil),
			"UnsupportedValueError": (*json.UnsupportedValueError)(nil), "Valid": json.Valid,
		}
	case "errors":
		return map[string]any{
			"As": errors.As, "ErrUnsupported": box.Variable(errors.ErrUnsupported), "Is": errors.Is, "Join": errors.Join, "New": errors.New,
			"Unwrap": errors.Unwrap,
		}
	case "fmt":
		return map[string]any{
			"Append": fmt.Append, "Appendf": fmt.Appendf, "Appendln": fmt.Appendln, "Errorf": fmt.Errorf, "FormatString": fmt.FormatString,
			"Formatter": (*fmt.Formatter)(nil), "Fprint": fmt.Fprint, "Fprintf": fmt.Fprintf, "Fprintln": fmt.Fprintln, "Fscan": fmt.Fscan,
			"Fscanf": fmt.Fscanf, "Fscanln": fmt.Fscanln, "GoStringer": (*fmt.GoStringer)(nil), "Print": fmt.Print, "Printf": fmt.Printf,
			"Println": fmt.Println, "Scan": fmt.Scan, "Scanf": fmt.Scanf, "Scanln": fmt.Scanln, "Sprint": fmt.Sprint, "Sprintf": fmt.Sprintf,
			"Sprintln": fmt.Sprintln, "Sscan": fmt.Sscan, "Sscanf": fmt.Sscanf, "Sscanln": fmt.Sscanln, "State": (*fmt.State)(nil),
			"Stringer": (*fmt.Stringer)(nil),
		}
	case "hash":
		return map[string]any{
			"Cloner": (*hash.Cloner)(nil), "Hash": (*hash.Hash)(nil), "Hash32": (*hash.Hash32)(nil), "Hash64": (*hash.Hash64)(nil),
			"XOF": (*hash.XOF)(nil),
		}
	case "hash/adler32":
		return map[string]any{
			"Checksum": adler32.Checksum, "New": adler32.New, "Size": untyped{adler32.Size},
		}
	case "hash/crc32":
		return map[string]any{
			"Castagnoli": untyped{crc32.Castagnoli}, "Checksum": crc32.Checksum, "ChecksumIEEE": crc32.ChecksumIEEE,
			"IEEE": untyped{crc32.IEEE}, "IEEETable": box.Variable(crc32.IEEETable), "Koopman": untyped{crc32.Koopman},
			"MakeTable": crc32.MakeTable, "New": crc32.New, "NewIEEE": crc32.NewIEEE, "Size": untyped{crc32.Size},
			"Table": (*crc32.Table)(nil), "Update": crc32.Update,
		}
	case "hash/crc64":
		return map[string]any{
			"Checksum": crc64.Checksum, "ECMA": untyped{uint64(crc64.ECMA)}, "ISO": untyped{uint64(crc64.ISO)}, "MakeTable": crc64.MakeTable,
			"New": crc64.New, "Size": untyped{crc64.Size}, "Table": (*crc64.Table)(nil), "Update": crc64.Update,
		}
	case "hash/fnv":
		return map[string]any{
			"New128": fnv.New128, "New128a": fnv.New128a, "New32": fnv.New32, "New32a": fnv.New32a, "New64": fnv.New64, "New64a": fnv.New64a,
		}
	case "image":
		return map[string]any{
			"Alpha": (*image.Alpha)(nil), "Alpha16": (*image.Alpha16)(nil), "Black": box.Variable(image.Black), "CMYK": (*image.CMYK)(nil),
			"Config": (*image.Config)(nil), "Decode": image.Decode, "DecodeConfig": image.DecodeConfig,
			"ErrFormat": box.Variable(image.ErrFormat), "Gray": (*image.Gray)(nil), "Gray16": (*image.Gray16)(nil),
			"Image": (*image.Image)(nil), "NRGBA": (*image.NRGBA)(nil), "NRGBA64": (*image.NRGBA64)(nil), "NYCbCrA": (*image.NYCbCrA)(nil),
			"NewAlpha": image.NewAlpha, "NewAlpha16": image.NewAlpha16, "NewCMYK": image.NewCMYK, "NewGray": image.NewGray,
			"NewGray16": image.NewGray16, "NewNRGBA": image.NewNRGBA, "NewNRGBA64": image.NewNRGBA64, "NewNYCbCrA": image.NewNYCbCrA,
			"NewPaletted": image.NewPaletted, "NewRGBA": image.NewRGBA, "NewRGBA64": image.NewRGBA64, "NewUniform": image.NewUniform,
			"NewYCbCr": image.NewYCbCr, "Opaque": box.Variable(image.Opaque), "Paletted": (*image.Paletted)(nil),
			"PalettedImage": (*image.PalettedImage)(nil), "Point": (*image.Point)(nil), "Pt": image.Pt, "RGBA": (*image.RGBA)(nil),
			"RGBA64": (*image.RGBA64)(nil), "RGBA64Image": (*image.RGBA64Image)(nil), "Rect": image.Rect,
			"Rectangle": (*image.Rectangle)(nil), "Transparent": box.Variable(image.Transparent), "Uniform": (*image.Uniform)(nil),
			"White": box.Variable(image.White), "YCbCr": (*image.YCbCr)(nil), "YCbCrSubsampleRatio": (*image.YCbCrSubsampleRatio)(nil),
			"YCbCrSubsampleRatio410": image.YCbCrSubsampleRatio410, "YCbCrSubsampleRatio411": image.YCbCrSubsampleRatio411,
			"YCbCrSubsampleRatio420": image.YCbCrSubsampleRatio420, "YCbCrSubsampleRatio422": image.YCbCrSubsampleRatio422,
			"YCbCrSubsampleRatio440": image.YCbCrSubsampleRatio440, "YCbCrSubsampleRatio444": image.YCbCrSubsampleRatio444,
			"ZP": box.Variable(image.ZP), "ZR": box.Variable(image.ZR),
		}
	case "image/color":
		return map[string]any{
			"Alpha": (*color.Alpha)(nil), "Alpha16": (*color.Alpha16)(nil), "Alpha16Model": box.Variable(color.Alpha16Model),
			"AlphaModel": box.Variable(color.AlphaModel), "Black": box.Variable(color.Black), "CMYK": (*color.CMYK)(nil),
			"CMYKModel": box.Variable(color.CMYKModel), "CMYKToRGB": color.CMYKToRGB, "Color": (*color.Color)(nil),
			"Gray": (*color.Gray)(nil), "Gray16": (*color.Gray16)(nil), "Gray16Model": box.Variable(color.Gray16Model),
			"GrayModel": box.Variable(color.GrayModel), "Model": (*color.Model)(nil), "ModelFunc": color.ModelFunc,
			"NRGBA": (*color.NRGBA)(nil), "NRGBA64": (*color.NRGBA64)(nil), "NRGBA64Model": box.Variable(color.NRGBA64Model),
			"NRGBAModel": box.Variable(color.NRGBAModel), "NYCbCrA": (*color.NYCbCrA)(nil), "NYCbCrAModel": box.Variable(color.NYCbCrAModel),
			"Opaque": box.Variable(color.Opaque), "Palette": (*color.Palette)(nil), "RGBA": (*color.RGBA)(nil),
			"RGBA64": (*color.RGBA64)(nil), "RGBA64Model": box.Variable(color.RGBA64Model), "RGBAModel": box.Variable(color.RGBAModel),
			"RGBToCMYK": color.RGBToCMYK, "RGBToYCbCr": color.RGBToYCbCr, "Transparent": box.Variable(color.Transparent),
			"White": box.Variable(color.White), "YCbCr": (*color.YCbCr)(nil), "YCbCrModel": box.Variable(color.YCbCrModel),
			"YCbCrToRGB": color.YCbCrToRGB,
		}
	case "image/color/palette":
		return map[string]any{
			"Plan9": box.Variable(palette.Plan9), "WebSafe": box.Variable(palette.WebSafe),
		}
	case "image/draw":
		return map[string]any{
			"Draw": draw.Draw, "DrawMask": draw.DrawMask, "Drawer": (*draw.Drawer)(nil), "FloydSteinberg": box.Variable(draw.FloydSteinberg),
			"Image": (*draw.Image)(nil), "Op": (*draw.Op)(nil), "Over": draw.Over, "Quantizer": (*draw.Quantizer)(nil),
			"RGBA64Image": (*draw.RGBA64Image)(nil), "Src": draw.Src,
		}
	case "image/gif":
		return map[string]any{
			"Decode": gif.Decode, "DecodeAll": gif.DecodeAll, "DecodeConfig": gif.DecodeConfig,
			"DisposalBackground": untyped{gif.DisposalBackground}, "DisposalNone": untyped{gif.DisposalNone},
			"DisposalPrevious": untyped{gif.DisposalPrevious}, "Encode": gif.Encode, "EncodeAll": gif.EncodeAll, "GIF": (*gif.GIF)(nil),
			"Options": (*gif.Options)(nil),
		}
	case "image/jpeg":
		return map[string]any{
			"Decode": jpeg.Decode, "DecodeConfig": jpeg.DecodeConfig, "DefaultQuality": untyped{jpeg.DefaultQuality}, "Encode": jpeg.Encode,
			"FormatError": (*jpeg.FormatError)(nil), "Options": (*jpeg.Options)(nil), "Reader": (*jpeg.Reader)(nil),
			"UnsupportedError": (*jpeg.UnsupportedError)(nil),
		}
	case "image/png":
		return map[string]any{
			"BestCompression": png.BestCompression, "BestSpeed": png.BestSpeed, "CompressionLevel": (*png.CompressionLevel)(nil),
			"Decode": png.Decode, "DecodeConfig": png.DecodeConfig, "DefaultCompression": png.DefaultCompression, "Encode": png.Encode,
			"Encoder": (*png.Encoder)(nil), "EncoderBuffer": (*png.EncoderBuffer)(nil), "EncoderBufferPool": (*png.EncoderBufferPool)(nil),
			"FormatError": (*png.FormatError)(nil), "NoCompression": png.NoCompression, "UnsupportedError": (*png.UnsupportedError)(nil),
		}
	case "io":
		return map[string]any{
			"ByteReader": (*io.ByteReader)(nil), "ByteScanner": (*io.ByteScanner)(nil), "ByteWriter": (*io.ByteWriter)(nil),
			"Closer": (*io.Closer)(nil), "Copy": io.Copy, "CopyBuffer": io.CopyBuffer, "CopyN": io.CopyN,
			"Discard": box.Variable(io.Discard), "EOF": box.Variable(io.EOF), "ErrClosedPipe": box.Variable(io.ErrClosedPipe),
			"ErrNoProgress": box.Variable(io.ErrNoProgress), "ErrShortBuffer": box.Variable(io.ErrShortBuffer),
			"ErrShortWrite": box.Variable(io.ErrShortWrite), "ErrUnexpectedEOF": box.Variable(io.ErrUnexpectedEOF),
			"LimitReader": io.LimitReader, "LimitedReader": (*io.LimitedReader)(nil), "MultiReader": io.MultiReader,
			"MultiWriter": io.MultiWriter, "NewOffsetWriter": io.NewOffsetWriter, "NewSectionReader": io.NewSectionReader,
			"NopCloser": io.NopCloser, "OffsetWriter": (*io.OffsetWriter)(nil), "ReadAll": io.ReadAll, "ReadAtLeast": io.ReadAtLeast,
			"ReadCloser": (*io.ReadCloser)(nil), "ReadFull": io.ReadFull, "ReadSeekCloser": (*io.ReadSeekCloser)(nil),
			"ReadSeeker": (*io.ReadSeeker)(nil), "ReadWriteCloser": (*io.ReadWriteCloser)(nil),
			"ReadWriteSeeker": (*io.ReadWriteSeeker)(nil), "ReadWriter": (*io.ReadWriter)(nil), "Reader": (*io.Reader)(nil),
			"ReaderAt": (*io.ReaderAt)(nil), "ReaderFrom": (*io.ReaderFrom)(nil), "RuneReader": (*io.RuneReader)(nil),
			"RuneScanner": (*io.RuneScanner)(nil), "SectionReader": (*io.SectionReader)(nil), "SeekCurrent": untyped{io.SeekCurrent},
			"SeekEnd": untyped{io.SeekEnd}, "SeekStart": untyped{io.SeekStart}, "Seeker": (*io.Seeker)(nil),
			"StringWriter": (*io.StringWriter)(nil), "TeeReader": io.TeeReader, "WriteCloser": (*io.WriteCloser)(nil),
			"WriteSeeker": (*io.WriteSeeker)(nil), "WriteString": io.WriteString, "Writer": (*io.Writer)(nil),
			"WriterAt": (*io.WriterAt)(nil), "WriterTo": (*io.WriterTo)(nil),
		}
	case "io/fs":
		return map[string]any{
			"DirEntry": (*fs.DirEntry)(nil), "ErrClosed": box.Variable(fs.ErrClosed), "ErrExist": box.Variable(fs.ErrExist),
			"ErrInvalid": box.Variable(fs.ErrInvalid), "ErrNotExist": box.Variable(fs.ErrNotExist),
			"ErrPermission": box.Variable(fs.ErrPermission), "FS": (*fs.FS)(nil), "File": (*fs.File)(nil), "FileInfo": (*fs.FileInfo)(nil),
			"FileInfoToDirEntry": fs.FileInfoToDirEntry, "FileMode": (*fs.FileMode)(nil), "FormatDirEntry": fs.FormatDirEntry,
			"FormatFileInfo": fs.FormatFileInfo, "GlobFS": (*fs.GlobFS)(nil), "ModeAppend": fs.ModeAppend,
			"ModeCharDevice": fs.ModeCharDevice, "ModeDevice": fs.ModeDevice, "ModeDir": fs.ModeDir, "ModeExclusive": fs.ModeExclusive,
			"ModeIrregular": fs.ModeIrregular, "ModeNamedPipe": fs.ModeNamedPipe, "ModePerm": fs.ModePerm, "ModeSetgid": fs.ModeSetgid,
			"ModeSetuid": fs.ModeSetuid, "ModeSocket": fs.ModeSocket, "ModeSticky": fs.ModeSticky, "ModeSymlink": fs.ModeSymlink,
			"ModeTemporary": fs.ModeTemporary, "ModeType": fs.ModeType, "PathError": (*fs.PathError)(nil), "ReadDirFS": (*fs.ReadDirFS)(nil),
			"ReadDirFile": (*fs.ReadDirFile)(nil), "ReadFileFS": (*fs.ReadFileFS)(nil), "ReadLinkFS": (*fs.ReadLinkFS)(nil),
			"SkipAll": box.Variable(fs.SkipAll), "SkipDir": box.Variable(fs.SkipDir), "StatFS": (*fs.StatFS)(nil), "SubFS": (*fs.SubFS)(nil),
			"ValidPath": fs.ValidPath, "WalkDirFunc": (*fs.WalkDirFunc)(nil),
		}
	case "io/ioutil":
		return map[string]any{
			"Discard": box.Variable(ioutil.Discard), "NopCloser": ioutil.NopCloser, "ReadAll": ioutil.ReadAll, "ReadDir": ioutil.ReadDir,
			"ReadFile": ioutil.ReadFile, "TempDir": ioutil.TempDir, "TempFile": ioutil.TempFile, "WriteFile": ioutil.WriteFile,
		}
	case "log":
		return map[string]any{
			"Default": log.Default, "Fatal": log.Fatal, "Fatalf": log.Fatalf, "Fatalln": log.Fatalln, "Flags": log.Flags,
			"LUTC": untyped{log.LUTC}, "Ldate": untyped{log.Ldate}, "Lmicroseconds": untyped{log.Lmicroseconds},
			"Lmsgprefix": untyped{log.Lmsgprefix}, "Logger": (*log.Logger)(nil), "LstdFlags": untyped{log.LstdFlags},
			"Ltime": untyped{log.Ltime}, "New": log.New, "Panic": log.Panic, "Panicf": log.Panicf, "Panicln": log.Panicln,
			"Prefix": log.Prefix, "Print": log.Print, "Printf": log.Printf, "Println": log.Println, "SetFlags": log.SetFlags,
			"SetOutput": log.SetOutput, "SetPrefix": log.SetPrefix, "Writer": log.Writer,
		}
	case "math":
		return map[string]any{
			"Abs": math.Abs, "Acos": math.Acos, "Acosh": math.Acosh, "Asin": math.Asin, "Asinh": math.Asinh, "Atan": math.Atan,
			"Atan2": math.Atan2, "Atanh": math.Atanh, "Cbrt": math.Cbrt, "Ceil": math.Ceil, "Copysign": math.Copysign, "Cos": math.Cos,
			"Cosh": math.Cosh, "Dim": math.Dim,
			"E":   untypedFloat("271828182845904523536028747135266249775724709369995957496696763/100000000000000000000000000000000000000000000000000000000000000"),
			"Erf": math.Erf, "Erfc": math.Erfc, "Erfcinv": math.Erfcinv, "Erfinv": math.Erfinv, "Exp": math.Exp, "Exp2": math.Exp2,
			"Expm1": math.Expm1, "FMA": math.FMA, "Float32bits": math.Float32bits, "Float32frombits": math.Float32frombits,
			"Float64bits": math.Float64bits, "Float64frombits": math.Float64frombits, "Floor": math.Floor, "Frexp": math.Frexp,
			"Gamma": math.Gamma, "Hypot": math.Hypot, "Ilogb": math.Ilogb, "Inf": math.Inf, "IsInf": math.IsInf, "IsNaN": math.IsNaN,
			"J0": math.J0, "J1": math.J1, "Jn": math.Jn, "Ldexp": math.Ldexp, "Lgamma": math.Lgamma,
			"Ln10": untypedFloat("23025850929940456840179914546843642076011014886287729760333279/10000000000000000000000000000000000000000000000000000000000000"),
			"Ln2":  untypedFloat("693147180559945309417232121458176568075500134360255254120680009/1000000000000000000000000000000000000000000000000000000000000000"),
			"Log":  math.Log, "Log10": math.Log10,
			"Log10E": untypedFloat("10000000000000000000000000000000000000000000000000000000000000/23025850929940456840179914546843642076011014886287729760333279"),
			"Log1p":  math.Log1p, "Log2": math.Log2,
			"Log2E": untypedFloat("1000000000000000000000000000000000000000000000000000000000000000/693147180559945309417232121458176568075500134360255254120680009"),
			"Logb":  math.Logb, "Max": math.Max, "MaxFloat32": untypedFloat("0x1.fffffep+127"),
			"MaxFloat64": untypedFloat("0x1.fffffffffffffp+1023"), "MaxInt": untyped{math.MaxInt}, "MaxInt16": untyped{math.MaxInt16},
			"MaxInt32": untyped{math.MaxInt32}, "MaxInt64": untyped{math.MaxInt64}, "MaxInt8": untyped{math.MaxInt8},
			"MaxUint": untyped{uint64(math.MaxUint)}, "MaxUint16": untyped{math.MaxUint16}, "MaxUint32": untyped{math.MaxUint32},
			"MaxUint64": untyped{uint64(math.MaxUint64)}, "MaxUint8": untyped{math.MaxUint8}, "Min": math.Min,
			"MinInt": untyped{math.MinInt}, "MinInt16": untyped{math.MinInt16}, "MinInt32": untyped{math.MinInt32},
			"MinInt64": untyped{math.MinInt64}, "MinInt8": untyped{math.MinInt8}, "Mod": math.Mod, "Modf": math.Modf, "NaN": math.NaN,
			"Nextafter": math.Nextafter, "Nextafter32": math.Nextafter32,
			"Phi": untypedFloat("80901699437494742410229341718281905886015458990288143106772431/50000000000000000000000000000000000000000000000000000000000000"),
			"Pi":  untypedFloat("314159265358979323846264338327950288419716939937510582097494459/100000000000000000000000000000000000000000000000000000000000000"),
			"Pow": math.Pow, "Pow10": math.Pow10, "Remainder": math.Remainder, "Round": math.Round, "RoundToEven": math.RoundToEven,
			"Signbit": math.Signbit, "Sin": math.Sin, "Sincos": math.Sincos, "Sinh": math.Sinh,
			"SmallestNonzeroFloat32": untypedFloat("0x1p-149"), "SmallestNonzeroFloat64": untypedFloat("0x1p-1074"), "Sqrt": math.Sqrt,
			"Sqrt2":   untypedFloat("70710678118654752440084436210484903928483593768847403658833987/50000000000000000000000000000000000000000000000000000000000000"),
			"SqrtE":   untypedFloat("164872127070012814684865078781416357165377610071014801157507931/100000000000000000000000000000000000000000000000000000000000000"),
			"SqrtPhi": untypedFloat("63600982475703448212621123086874574585780402092004812430832019/50000000000000000000000000000000000000000000000000000000000000"),
			"SqrtPi":  untypedFloat("177245385090551602729816748334114518279754945612238712821380779/100000000000000000000000000000000000000000000000000000000000000"),
			"Tan":     math.Tan, "Tanh": math.Tanh, "Trunc": math.Trunc, "Y0": math.Y0, "Y1": math.Y1, "Yn": math.Yn,
		}
	case "math/big":
		return map[string]any{
			"Above": big.Above, "Accuracy": (*big.Accuracy)(nil), "AwayFromZero": big.AwayFromZero, "Below": big.Below,
			"ErrNaN": (*big.ErrNaN)(nil), "Exact": big.Exact, "Float": (*big.Float)(nil), "Int": (*big.Int)(nil), "Jacobi": big.Jacobi,
			"MaxBase": untyped{big.MaxBase}, "MaxExp": untyped{big.MaxExp}, "MaxPrec": untyped{big.MaxPrec}, "MinExp": untyped{big.MinExp},
			"NewFloat": big.NewFloat, "NewInt": big.NewInt, "NewRat": big.NewRat, "ParseFloat": big.ParseFloat, "Rat": (*big.Rat)(nil),
			"RoundingMode": (*big.RoundingMode)(nil), "ToNearestAway": big.ToNearestAway, "ToNearestEven": big.ToNearestEven,
			"ToNegativeInf": big.ToNegativeInf, "ToPositiveInf": big.ToPositiveInf, "ToZero": big.ToZero, "Word": (*big.Word)(nil),
		}
	case "math/bits":
		return map[string]any{
			"Add": bits.Add, "Add32": bits.Add32, "Add64": bits.Add64, "Div": bits.Div, "Div32": bits.Div32, "Div64": bits.Div64,
			"LeadingZeros": bits.LeadingZeros, "LeadingZeros16": bits.LeadingZeros16, "LeadingZeros32": bits.LeadingZeros32,
			"LeadingZeros64": bits.LeadingZeros64, "LeadingZeros8": bits.LeadingZeros8, "Len": bits.Len, "Len16": bits.Len16,
			"Len32": bits.Len32, "Len64": bits.Len64, "Len8": bits.Len8, "Mul": bits.Mul, "Mul32": bits.Mul32, "Mul64": bits.Mul64,
			"OnesCount": bits.OnesCount, "OnesCount16": bits.OnesCount16, "OnesCount32": bits.OnesCount32, "OnesCount64": bits.OnesCount64,
			"OnesCount8": bits.OnesCount8, "Rem": bits.Rem, "Rem32": bits.Rem32, "Rem64": bits.Rem64, "Reverse": bits.Reverse,
			"Reverse16": bits.Reverse16, "Reverse32": bits.Reverse32, "Reverse64": bits.Reverse64, "Reverse8": bits.Reverse8,
			"ReverseBytes": bits.ReverseBytes, "ReverseBytes16": bits.ReverseBytes16, "ReverseBytes32": bits.ReverseBytes32,
			"ReverseBytes64": bits.ReverseBytes64, "RotateLeft": bits.RotateLeft, "RotateLeft16": bits.RotateLeft16,
			"RotateLeft32": bits.RotateLeft32, "RotateLeft64": bits.RotateLeft64, "RotateLeft8": bits.RotateLeft8, "Sub": bits.Sub,
			"Sub32": bits.Sub32, "Sub64": bits.Sub64, "TrailingZeros": bits.TrailingZeros, "TrailingZeros16": bits.TrailingZeros16,
			"TrailingZeros32": bits.TrailingZeros32, "TrailingZeros64": bits.TrailingZeros64, "TrailingZeros8": bits.TrailingZeros8,
			"UintSize": untyped{bits.UintSize},
		}
	case "math/cmplx":
		return map[string]any{
			"Abs": cmplx.Abs, "Acos": cmplx.Acos, "Acosh": cmplx.Acosh, "Asin": cmplx.Asin, "Asinh": cmplx.Asinh, "Atan": cmplx.Atan,
			"Atanh": cmplx.Atanh, "Conj": cmplx.Conj, "Cos": cmplx.Cos, "Cosh": cmplx.Cosh, "Cot": cmplx.Cot, "Exp": cmplx.Exp,
			"Inf": cmplx.Inf, "IsInf": cmplx.IsInf, "IsNaN": cmplx.IsNaN, "Log": cmplx.Log, "Log10": cmplx.Log10, "NaN": cmplx.NaN,
			"Phase": cmplx.Phase, "Polar": cmplx.Polar, "Pow": cmplx.Pow, "Rect": cmplx.Rect, "Sin": cmplx.Sin, "Sinh": cmplx.Sinh,
			"Sqrt": cmplx.Sqrt, "Tan": cmplx.Tan, "Tanh": cmplx.Tanh,
		}
	case "math/rand":
		return map[string]any{
			"ExpFloat64": mathrand.ExpFloat64, "Float32": mathrand.Float32, "Float64": mathrand.Float64, "Int": mathrand.Int,
			"Int31": mathrand.Int31, "Int31n": mathrand.Int31n, "Int63": mathrand.Int63, "Int63n": mathrand.Int63n, "Intn": mathrand.Intn,
			"New": mathrand.New, "NewSource": mathrand.NewSource, "NewZipf": mathrand.NewZipf, "NormFloat64": mathrand.NormFloat64,
			"Perm": mathrand.Perm, "Rand": (*mathrand.Rand)(nil), "Read": mathrand.Read, "Seed": mathrand.Seed, "Shuffle": mathrand.Shuffle,
			"Source": (*mathrand.Source)(nil), "Source64": (*mathrand.Source64)(nil), "Uint32": mathrand.Uint32, "Uint64": mathrand.Uint64,
			"Zipf": (*mathrand.Zipf)(nil),
		}
	case "math/rand/v2":
		return map[string]any{
			"ChaCha8": (*mathrandv2.ChaCha8)(nil), "ExpFloat64": mathrandv2.ExpFloat64, "Float32": mathrandv2.Float32,
			"Float64": mathrandv2.Float64, "Int": mathrandv2.Int, "Int32": mathrandv2.Int32, "Int32N": mathrandv2.Int32N,
			"Int64": mathrandv2.Int64, "Int64N": mathrandv2.Int64N, "IntN": mathrandv2.IntN, "New": mathrandv2.New,
			"NewChaCha8": mathrandv2.NewChaCha8, "NewPCG": mathrandv2.NewPCG, "NewZipf": mathrandv2.NewZipf,
			"NormFloat64": mathrandv2.NormFloat64, "PCG": (*mathrandv2.PCG)(nil), "Perm": mathrandv2.Perm, "Rand": (*mathrandv2.Rand)(nil),
			"Shuffle": mathrandv2.Shuffle, "Source": (*mathrandv2.Source)(nil), "Uint": mathrandv2.Uint, "Uint32": mathrandv2.Uint32,
			"Uint32N": mathrandv2.Uint32N, "Uint64": mathrandv2.Uint64, "Uint64N": mathrandv2.Uint64N, "UintN": mathrandv2.UintN,
			"Zipf": (*mathrandv2.Zipf)(nil),
		}
	case "os":
		return map[string]any{
			"Args": box.Variable(os.Args), "Chdir": os.Chdir, "Chmod": os.Chmod, "Chown": os.Chown, "Chtimes": os.Chtimes,
			"Create": os.Create, "CreateTemp": os.CreateTemp, "DevNull": untyped{os.DevNull}, "DirEntry": (*os.DirEntry)(nil),
			"Environ": os.Environ, "ErrClosed": box.Variable(os.ErrClosed), "ErrDeadlineExceeded": box.Variable(os.ErrDeadlineExceeded),
			"ErrExist": box.Variable(os.ErrExist), "ErrInvalid": box.Variable(os.ErrInvalid),
			"ErrNoDeadline": box.Variable(os.ErrNoDeadline), "ErrNoHandle": box.Variable(os.ErrNoHandle),
			"ErrNotExist": box.Variable(os.ErrNotExist), "ErrPermission": box.Variable(os.ErrPermission),
			"ErrProcessDone": box.Variable(os.ErrProcessDone), "Executable": os.Executable, "Exit": os.Exit, "File": (*os.File)(nil),
			"FileInfo": (*os.FileInfo)(nil), "FileMode": (*os.FileMode)(nil), "Getegid": os.Getegid, "Getenv": os.Getenv,
			"Geteuid": os.Geteuid, "Getgid": os.Getgid, "Getgroups": os.Getgroups, "Getpagesize": os.Getpagesize, "Getpid": os.Getpid,
			"Getppid": os.Getppid, "Getuid": os.Getuid, "Getwd": os.Getwd, "Hostname": os.Hostname, "IsExist": os.IsExist,
			"IsNotExist": os.IsNotExist, "IsPathSeparator": os.IsPathSeparator, "IsPermission": os.IsPermission, "IsTimeout": os.IsTimeout,
			"Lchown": os.Lchown, "Link": os.Link, "LinkError": (*os.LinkError)(nil), "LookupEnv": os.LookupEnv, "Lstat": os.Lstat,
			"Mkdir": os.Mkdir, "MkdirAll": os.MkdirAll, "MkdirTemp": os.MkdirTemp, "ModeAppend": os.ModeAppend,
			"ModeCharDevice": os.ModeCharDevice, "ModeDevice": os.ModeDevice, "ModeDir": os.ModeDir, "ModeExclusive": os.ModeExclusive,
			"ModeIrregular": os.ModeIrregular, "ModeNamedPipe": os.ModeNamedPipe, "ModePerm": os.ModePerm, "ModeSetgid": os.ModeSetgid,
			"ModeSetuid": os.ModeSetuid, "ModeSocket": os.ModeSocket, "ModeSticky": os.ModeSticky, "ModeSymlink": os.ModeSymlink,
			"ModeTemporary": os.ModeTemporary, "ModeType": os.ModeType, "NewSyscallError": os.NewSyscallError, "O_APPEND": os.O_APPEND,
			"O_CREATE": os.O_CREATE, "O_EXCL": os.O_EXCL, "O_RDONLY": os.O_RDONLY, "O_RDWR": os.O_RDWR, "O_SYNC": os.O_SYNC,
			"O_TRUNC": os.O_TRUNC, "O_WRONLY": os.O_WRONLY, "Open": os.Open, "OpenFile": os.OpenFile, "PathError": (*os.PathError)(nil),
			"PathListSeparator": untyped{os.PathListSeparator}, "PathSeparator": untyped{os.PathSeparator}, "ReadDir": os.ReadDir,
			"ReadFile": os.ReadFile, "Readlink": os.Readlink, "Remove": os.Remove, "RemoveAll": os.RemoveAll, "Rename": os.Rename,
			"SEEK_CUR": os.SEEK_CUR, "SEEK_END": os.SEEK_END, "SEEK_SET": os.SEEK_SET, "SameFile": os.SameFile, "Setenv": os.Setenv,
			"Stat": os.Stat, "Stderr": box.Variable(os.Stderr), "Stdin": box.Variable(os.Stdin), "Stdout": box.Variable(os.Stdout),
			"Symlink": os.Symlink, "SyscallError": (*os.SyscallError)(nil), "TempDir": os.TempDir, "Truncate": os.Truncate,
			"Unsetenv": os.Unsetenv, "UserCacheDir": os.UserCacheDir, "UserConfigDir": os.UserConfigDir, "UserHomeDir": os.UserHomeDir,
			"WriteFile": os.WriteFile,
		}
	case "path":
		return map[string]any{
			"Base": path.Base, "Clean": path.Clean, "Dir": path.Dir, "ErrBadPattern": box.Variable(path.ErrBadPattern), "Ext": path.Ext,
			"IsAbs": path.IsAbs, "Join": path.Join, "Match": path.Match, "Split": path.Split,
		}
	case "path/filepath":
		return map[string]any{
			"Abs": filepath.Abs, "Base": filepath.Base, "Clean": filepath.Clean, "Dir": filepath.Dir,
			"ErrBadPattern": box.Variable(filepath.ErrBadPattern), "EvalSymlinks": filepath.EvalSymlinks, "Ext": filepath.Ext,
			"FromSlash": filepath.FromSlash, "Glob": filepath.Glob, "HasPrefix": filepath.HasPrefix, "IsAbs": filepath.IsAbs,
			"IsLocal": filepath.IsLocal, "Join": filepath.Join, "ListSeparator": untyped{filepath.ListSeparator},
			"Localize": filepath.Localize, "Match": filepath.Match, "Rel": filepath.Rel, "Separator": untyped{filepath.Separator},
			"SkipAll": box.Variable(filepath.SkipAll), "SkipDir": box.Variable(filepath.SkipDir), "Split": filepath.Split,
			"SplitList": filepath.SplitList, "ToSlash": filepath.ToSlash, "VolumeName": filepath.VolumeName, "Walk": filepath.Walk,
			"WalkDir": filepath.WalkDir, "WalkFunc": (*filepath.WalkFunc)(nil),
		}
	case "reflect":
		return map[string]any{
			"Array": reflect.Array, "Bool": reflect.Bool, "BothDir": reflect.BothDir, "Chan": reflect.Chan,
			"ChanDir": (*reflect.ChanDir)(nil), "Complex128": reflect.Complex128, "Complex64": reflect.Complex64,
			"DeepEqual": reflect.DeepEqual, "Float32": reflect.Float32, "Float64": reflect.Float64, "Func": reflect.Func, "Int": reflect.Int,
			"Int16": reflect.Int16, "Int32": reflect.Int32, "Int64": reflect.Int64, "Int8": reflect.Int8, "Interface": reflect.Interface,
			"Invalid": reflect.Invalid, "Kind": (*reflect.Kind)(nil), "Map": reflect.Map, "Method": (*reflect.Method)(nil),
			"Pointer": reflect.Pointer, "Ptr": reflect.Ptr, "RecvDir": reflect.RecvDir, "SelectCase": (*reflect.SelectCase)(nil),
			"SelectDefault": reflect.SelectDefault, "SelectDir": (*reflect.SelectDir)(nil), "SelectRecv": reflect.SelectRecv,
			"SelectSend": reflect.SelectSend, "SendDir": reflect.SendDir, "Slice": reflect.Slice, "SliceHeader": (*reflect.SliceHeader)(nil),
			"String": reflect.String, "StringHeader": (*reflect.StringHeader)(nil), "Struct": reflect.Struct,
			"StructField": (*reflect.StructField)(nil), "StructTag": (*reflect.StructTag)(nil), "Type": (*reflect.Type)(nil),
			"TypeOf": reflect.TypeOf, "Uint": reflect.Uint, "Uint16": reflect.Uint16, "Uint32": reflect.Uint32, "Uint64": reflect.Uint64,
			"Uint8": reflect.Uint8, "Uintptr": reflect.Uintptr, "UnsafePointer": reflect.UnsafePointer,
			"ValueError": (*reflect.ValueError)(nil),
		}
	case "regexp":
		return map[string]any{
			"Compile": regexp.Compile, "CompilePOSIX": regexp.CompilePOSIX, "Match": regexp.Match, "MatchString": regexp.MatchString,
			"MustCompile": regexp.MustCompile, "MustCompilePOSIX": regexp.MustCompilePOSIX, "QuoteMeta": regexp.QuoteMeta,
			"Regexp": (*regexp.Regexp)(nil),
		}
	case "runtime":
		return map[string]any{
			"Compiler": untyped{runtime.Compiler}, "Error": (*runtime.Error)(nil), "GC": runtime.GC, "GOARCH": runtime.GOARCH,
			"GOMAXPROCS": runtime.GOMAXPROCS, "GOOS": runtime.GOOS, "GOROOT": runtime.GOROOT, "Goexit": runtime.Goexit,
			"Gosched": runtime.Gosched, "KeepAlive": runtime.KeepAlive, "MemStats": (*runtime.MemStats)(nil), "NumCPU": runtime.NumCPU,
			"NumGoroutine": runtime.NumGoroutine, "PanicNilError": (*runtime.PanicNilError)(nil), "ReadMemStats": runtime.ReadMemStats,
			"TypeAssertionError": (*runtime.TypeAssertionError)(nil), "Version": runtime.Version,
		}
	case "sort":
		return map[string]any{
			"Find": sort.Find, "Float64Slice": (*sort.Float64Slice)(nil), "Float64s": sort.Float64s,
			"Float64sAreSorted": sort.Float64sAreSorted, "IntSlice": (*sort.IntSlice)(nil), "Interface": (*sort.Interface)(nil),
			"Ints": sort.Ints, "IntsAreSorted": sort.IntsAreSorted, "IsSorted": sort.IsSorted, "Reverse": sort.Reverse,
			"Search": sort.Search, "SearchFloat64s": sort.SearchFloat64s, "SearchInts": sort.SearchInts, "SearchStrings": sort.SearchStrings,
			"Slice": sort.Slice, "SliceIsSorted": sort.SliceIsSorted, "SliceStable": sort.SliceStable, "Sort": sort.Sort,
			"Stable": sort.Stable, "StringSlice": (*sort.StringSlice)(nil), "Strings": sort.Strings,
			"StringsAreSorted": sort.StringsAreSorted,
		}
	case "strconv":
		return map[string]any{
			"AppendBool": strconv.AppendBool, "AppendFloat": strconv.AppendFloat, "AppendInt": strconv.AppendInt,
			"AppendQuote": strconv.AppendQuote, "AppendQuoteRune": strconv.AppendQuoteRune,
			"AppendQuoteRuneToASCII": strconv.AppendQuoteRuneToASCII, "AppendQuoteRuneToGraphic": strconv.AppendQuoteRuneToGraphic,
			"AppendQuoteToASCII": strconv.AppendQuoteToASCII, "AppendQuoteToGraphic": strconv.AppendQuoteToGraphic,
			"AppendUint": strconv.AppendUint, "Atoi": strconv.Atoi, "CanBackquote": strconv.CanBackquote,
			"ErrRange": box.Variable(strconv.ErrRange), "ErrSyntax": box.Variable(strconv.ErrSyntax), "FormatBool": strconv.FormatBool,
			"FormatComplex": strconv.FormatComplex, "FormatFloat": strconv.FormatFloat, "FormatInt": strconv.FormatInt,
			"FormatUint": strconv.FormatUint, "IntSize": untyped{strconv.IntSize}, "IsGraphic": strconv.IsGraphic,
			"IsPrint": strconv.IsPrint, "Itoa": strconv.Itoa, "NumError": (*strconv.NumError)(nil), "ParseBool": strconv.ParseBool,
			"ParseComplex": strconv.ParseComplex, "ParseFloat": strconv.ParseFloat, "ParseInt": strconv.ParseInt,
			"ParseUint": strconv.ParseUint, "Quote": strconv.Quote, "QuoteRune": strconv.QuoteRune,
			"QuoteRuneToASCII": strconv.QuoteRuneToASCII, "QuoteRuneToGraphic": strconv.QuoteRuneToGraphic,
			"QuoteToASCII": strconv.QuoteToASCII, "QuoteToGraphic": strconv.QuoteToGraphic, "QuotedPrefix": strconv.QuotedPrefix,
			"Unquote": strconv.Unquote, "UnquoteChar": strconv.UnquoteChar,
		}
	case "strings":
		return map[string]any{
			"Builder": (*strings.Builder)(nil), "Clone": strings.Clone, "Compare": strings.Compare, "Contains": strings.Contains,
			"ContainsAny": strings.ContainsAny, "ContainsFunc": strings.ContainsFunc, "ContainsRune": strings.ContainsRune,
			"Count": strings.Count, "Cut": strings.Cut, "CutPrefix": strings.CutPrefix, "CutSuffix": strings.CutSuffix,
			"EqualFold": strings.EqualFold, "Fields": strings.Fields, "FieldsFunc": strings.FieldsFunc,
			"FieldsFuncSeq": strings.FieldsFuncSeq, "FieldsSeq": strings.FieldsSeq, "HasPrefix": strings.HasPrefix,
			"HasSuffix": strings.HasSuffix, "Index": strings.Index, "IndexAny": strings.IndexAny, "IndexByte": strings.IndexByte,
			"IndexFunc": strings.IndexFunc, "IndexRune": strings.IndexRune, "Join": strings.Join, "LastIndex": strings.LastIndex,
			"LastIndexAny": strings.LastIndexAny, "LastIndexByte": strings.LastIndexByte, "LastIndexFunc": strings.LastIndexFunc,
			"Lines": strings.Lines, "Map": strings.Map, "NewReader": strings.NewReader, "NewReplacer": strings.NewReplacer,
			"Reader": (*strings.Reader)(nil), "Repeat": strings.Repeat, "Replace": strings.Replace, "ReplaceAll": strings.ReplaceAll,
			"Replacer": (*strings.Replacer)(nil), "Split": strings.Split, "SplitAfter": strings.SplitAfter,
			"SplitAfterN": strings.SplitAfterN, "SplitAfterSeq": strings.SplitAfterSeq, "SplitN": strings.SplitN,
			"SplitSeq": strings.SplitSeq, "Title": strings.Title, "ToLower": strings.ToLower, "ToLowerSpecial": strings.ToLowerSpecial,
			"ToTitle": strings.ToTitle, "ToTitleSpecial": strings.ToTitleSpecial, "ToUpper": strings.ToUpper,
			"ToUpperSpecial": strings.ToUpperSpecial, "ToValidUTF8": strings.ToValidUTF8, "Trim": strings.Trim, "TrimFunc": strings.TrimFunc,
			"TrimLeft": strings.TrimLeft, "TrimLeftFunc": strings.TrimLeftFunc, "TrimPrefix": strings.TrimPrefix,
			"TrimRight": strings.TrimRight, "TrimRightFunc": strings.TrimRightFunc, "TrimSpace": strings.TrimSpace,
			"TrimSuffix": strings.TrimSuffix,
		}
	case "sync":
		return map[string]any{
			"Cond": (*sync.Cond)(nil), "Locker": (*sync.Locker)(nil), "Map": (*sync.Map)(nil), "Mutex": (*sync.Mutex)(nil),
			"NewCond": sync.NewCond, "Once": (*sync.Once)(nil), "OnceFunc": sync.OnceFunc, "Pool": (*sync.Pool)(nil),
			"RWMutex": (*sync.RWMutex)(nil), "WaitGroup": (*sync.WaitGroup)(nil),
		}
	case "sync/atomic":
		return map[string]any{
			"AddInt32": atomic.AddInt32, "AddInt64": atomic.AddInt64, "AddUint32": atomic.AddUint32, "AddUint64": atomic.AddUint64,
			"AddUintptr": atomic.AddUintptr, "AndInt32": atomic.AndInt32, "AndInt64": atomic.AndInt64, "AndUint32": atomic.AndUint32,
			"AndUint64": atomic.AndUint64, "AndUintptr": atomic.AndUintptr, "Bool": (*atomic.Bool)(nil),
			"CompareAndSwapInt32": atomic.CompareAndSwapInt32, "CompareAndSwapInt64": atomic.CompareAndSwapInt64,
			"CompareAndSwapUint32": atomic.CompareAndSwapUint32, "CompareAndSwapUint64": atomic.CompareAndSwapUint64,
			"CompareAndSwapUintptr": atomic.CompareAndSwapUintptr, "Int32": (*atomic.Int32)(nil), "Int64": (*atomic.Int64)(nil),
			"LoadInt32": atomic.LoadInt32, "LoadInt64": atomic.LoadInt64, "LoadUint32": atomic.LoadUint32, "LoadUint64": atomic.LoadUint64,
			"LoadUintptr": atomic.LoadUintptr, "OrInt32": atomic.OrInt32, "OrInt64": atomic.OrInt64, "OrUint32": atomic.OrUint32,
			"OrUint64": atomic.OrUint64, "OrUintptr": atomic.OrUintptr, "StoreInt32": atomic.StoreInt32, "StoreInt64": atomic.StoreInt64,
			"StoreUint32": atomic.StoreUint32, "StoreUint64": atomic.StoreUint64, "StoreUintptr": atomic.StoreUintptr,
			"SwapInt32": atomic.SwapInt32, "SwapInt64": atomic.SwapInt64, "SwapUint32": atomic.SwapUint32, "SwapUint64": atomic.SwapUint64,
			"SwapUintptr": atomic.SwapUintptr, "Uint32": (*atomic.Uint32)(nil), "Uint64": (*atomic.Uint64)(nil),
			"Uintptr": (*atomic.Uintptr)(nil), "Value": (*atomic.Value)(nil),
		}
	case "text/tabwriter":
		return map[string]any{
			"AlignRight": tabwriter.AlignRight, "Debug": tabwriter.Debug, "DiscardEmptyColumns": tabwriter.DiscardEmptyColumns,
			"Escape": untyped{tabwriter.Escape}, "FilterHTML": tabwriter.FilterHTML, "NewWriter": tabwriter.NewWriter,
			"StripEscape": tabwriter.StripEscape, "TabIndent": tabwriter.TabIndent, "Writer": (*tabwriter.Writer)(nil),
		}
	case "time":
		return map[string]any{
			"ANSIC": untyped{time.ANSIC}, "After": time.After, "AfterFunc": time.AfterFunc, "April": time.April, "August": time.August,
			"Date": time.Date, "DateOnly": untyped{time.DateOnly}, "DateTime": untyped{time.DateTime}, "December": time.December,
			"Duration": (*time.Duration)(nil), "February": time.February, "FixedZone": time.FixedZone, "Friday": time.Friday,
			"Hour": time.Hour, "January": time.January, "July": time.July, "June": time.June, "Kitchen": untyped{time.Kitchen},
			"Layout": untyped{time.Layout}, "LoadLocation": time.LoadLocation, "LoadLocationFromTZData": time.LoadLocationFromTZData,
			"Local": box.Variable(time.Local), "Location": (*time.Location)(nil), "March": time.March, "May": time.May,
			"Microsecond": time.Microsecond, "Millisecond": time.Millisecond, "Minute": time.Minute, "Monday": time.Monday,
			"Month": (*time.Month)(nil), "Nanosecond": time.Nanosecond, "NewTicker": time.NewTicker, "NewTimer": time.NewTimer,
			"November": time.November, "Now": time.Now, "October": time.October, "Parse": time.Parse, "ParseDuration": time.ParseDuration,
			"ParseError": (*time.ParseError)(nil), "ParseInLocation": time.ParseInLocation, "RFC1123": untyped{time.RFC1123},
			"RFC1123Z": untyped{time.RFC1123Z}, "RFC3339": untyped{time.RFC3339}, "RFC3339Nano": untyped{time.RFC3339Nano},
			"RFC822": untyped{time.RFC822}, "RFC822Z": untyped{time.RFC822Z}, "RFC850": untyped{time.RFC850},
			"RubyDate": untyped{time.RubyDate}, "Saturday": time.Saturday, "Second": time.Second, "September": time.September,
			"Since": time.Since, "Sleep": time.Sleep, "Stamp": untyped{time.Stamp}, "StampMicro": untyped{time.StampMicro},
			"StampMilli": untyped{time.StampMilli}, "StampNano": untyped{time.StampNano}, "Sunday": time.Sunday, "Thursday": time.Thursday,
			"Tick": time.Tick, "Ticker": (*time.Ticker)(nil), "Time": (*time.Time)(nil), "TimeOnly": untyped{time.TimeOnly},
			"Timer": (*time.Timer)(nil), "Tuesday": time.Tuesday, "UTC": box.Variable(time.UTC), "Unix": time.Unix,
			"UnixDate": untyped{time.UnixDate}, "UnixMicro": time.UnixMicro, "UnixMilli": time.UnixMilli, "Until": time.Until,
			"Wednesday": time.Wednesday, "Weekday": (*time.Weekday)(nil),
		}
	case "unicode":
		return map[string]any{
			"ASCII_Hex_Digit": box.Variable(unicode.ASCII_Hex_Digit), "Adlam": box.Variable(unicode.Adlam),
			"Ahom": box.Variable(unicode.Ahom), "Anatolian_Hieroglyphs": box.Variable(unicode.Anatolian_Hieroglyphs),
			"Arabic": box.Variable(unicode.Arabic), "Armenian": box.Variable(unicode.Armenian), "Avestan": box.Variable(unicode.Avestan),
			"AzeriCase": box.Variable(unicode.AzeriCase), "Balinese": box.Variable(unicode.Balinese), "Bamum": box.Variable(unicode.Bamum),
			"Bassa_Vah": box.Variable(unicode.Bassa_Vah), "Batak": box.Variable(unicode.Batak), "Bengali": box.Variable(unicode.Bengali),
			"Bhaiksuki": box.Variable(unicode.Bhaiksuki), "Bidi_Control": box.Variable(unicode.Bidi_Control),
			"Bopomofo": box.Variable(unicode.Bopomofo), "Brahmi": box.Variable(unicode.Brahmi), "Braille": box.Variable(unicode.Braille),
			"Buginese": box.Variable(unicode.Buginese), "Buhid": box.Variable(unicode.Buhid), "C": box.Variable(unicode.C),
			"Canadian_Aboriginal": box.Variable(unicode.Canadian_Aboriginal), "Carian": box.Variable(unicode.Carian),
			"CaseRange": (*unicode.CaseRange)(nil), "CaseRanges": box.Variable(unicode.CaseRanges),
			"Categories": box.Variable(unicode.Categories), "CategoryAliases": box.Variable(unicode.CategoryAliases),
			"Caucasian_Albanian": box.Variable(unicode.Caucasian_Albanian), "Cc": box.Variable(unicode.Cc), "Cf": box.Variable(unicode.Cf),
			"Chakma": box.Variable(unicode.Chakma), "Cham": box.Variable(unicode.Cham), "Cherokee": box.Variable(unicode.Cherokee),
			"Chorasmian": box.Variable(unicode.Chorasmian), "Cn": box.Variable(unicode.Cn), "Co": box.Variable(unicode.Co),
			"Common": box.Variable(unicode.Common), "Coptic": box.Variable(unicode.Coptic), "Cs": box.Variable(unicode.Cs),
			"Cuneiform": box.Variable(unicode.Cuneiform), "Cypriot": box.Variable(unicode.Cypriot),
			"Cypro_Minoan": box.Variable(unicode.Cypro_Minoan), "Cyrillic": box.Variable(unicode.Cyrillic),
			"Dash": box.Variable(unicode.Dash), "Deprecated": box.Variable(unicode.Deprecated), "Deseret": box.Variable(unicode.Deseret),
			"Devanagari": box.Variable(unicode.Devanagari), "Diacritic": box.Variable(unicode.Diacritic),
			"Digit": box.Variable(unicode.Digit), "Dives_Akuru": box.Variable(unicode.Dives_Akuru), "Dogra": box.Variable(unicode.Dogra),
			"Duployan": box.Variable(unicode.Duployan), "Egyptian_Hieroglyphs": box.Variable(unicode.Egyptian_Hieroglyphs),
			"Elbasan": box.Variable(unicode.Elbasan), "Elymaic": box.Variable(unicode.Elymaic), "Ethiopic": box.Variable(unicode.Ethiopic),
			"Extender": box.Variable(unicode.Extender), "FoldCategory": box.Variable(unicode.FoldCategory),
			"FoldScript": box.Variable(unicode.FoldScript), "Georgian": box.Variable(unicode.Georgian),
			"Glagolitic": box.Variable(unicode.Glagolitic), "Gothic": box.Variable(unicode.Gothic), "Grantha": box.Variable(unicode.Grantha),
			"GraphicRanges": box.Variable(unicode.GraphicRanges), "Greek": box.Variable(unicode.Greek),
			"Gujarati": box.Variable(unicode.Gujarati), "Gunjala_Gondi": box.Variable(unicode.Gunjala_Gondi),
			"Gurmukhi": box.Variable(unicode.Gurmukhi), "Han": box.Variable(unicode.Han), "Hangul": box.Variable(unicode.Hangul),
			"Hanifi_Rohingya": box.Variable(unicode.Hanifi_Rohingya), "Hanunoo": box.Variable(unicode.Hanunoo),
			"Hatran": box.Variable(unicode.Hatran), "Hebrew": box.Variable(unicode.Hebrew), "Hex_Digit": box.Variable(unicode.Hex_Digit),
			"Hiragana": box.Variable(unicode.Hiragana), "Hyphen": box.Variable(unicode.Hyphen),
			"IDS_Binary_Operator":  box.Variable(unicode.IDS_Binary_Operator),
			"IDS_Trinary_Operator": box.Variable(unicode.IDS_Trinary_Operator), "Ideographic": box.Variable(unicode.Ideographic),
			"Imperial_Aramaic": box.Variable(unicode.Imperial_Aramaic), "In": unicode.In, "Inherited": box.Variable(unicode.Inherited),
			"Inscriptional_Pahlavi":  box.Variable(unicode.Inscriptional_Pahlavi),
			"Inscriptional_Parthian": box.Variable(unicode.Inscriptional_Parthian), "Is": unicode.Is, "IsControl": unicode.IsControl,
			"IsDigit": unicode.IsDigit, "IsGraphic": unicode.IsGraphic, "IsLetter": unicode.IsLetter, "IsLower": unicode.IsLower,
			"IsMark": unicode.IsMark, "IsNumber": unicode.IsNumber, "IsOneOf": unicode.IsOneOf, "IsPrint": unicode.IsPrint,
			"IsPunct": unicode.IsPunct, "IsSpace": unicode.IsSpace, "IsSymbol": unicode.IsSymbol, "IsTitle": unicode.IsTitle,
			"IsUpper": unicode.IsUpper, "Javanese": box.Variable(unicode.Javanese), "Join_Control": box.Variable(unicode.Join_Control),
			"Kaithi": box.Variable(unicode.Kaithi), "Kannada": box.Variable(unicode.Kannada), "Katakana": box.Variable(unicode.Katakana),
			"Kawi": box.Variable(unicode.Kawi), "Kayah_Li": box.Variable(unicode.Kayah_Li), "Kharoshthi": box.Variable(unicode.Kharoshthi),
			"Khitan_Small_Script": box.Variable(unicode.Khitan_Small_Script), "Khmer": box.Variable(unicode.Khmer),
			"Khojki": box.Variable(unicode.Khojki), "Khudawadi": box.Variable(unicode.Khudawadi), "L": box.Variable(unicode.L),
			"LC": box.Variable(unicode.LC), "Lao": box.Variable(unicode.Lao), "Latin": box.Variable(unicode.Latin),
			"Lepcha": box.Variable(unicode.Lepcha), "Letter": box.Variable(unicode.Letter), "Limbu": box.Variable(unicode.Limbu),
			"Linear_A": box.Variable(unicode.Linear_A), "Linear_B": box.Variable(unicode.Linear_B), "Lisu": box.Variable(unicode.Lisu),
			"Ll": box.Variable(unicode.Ll), "Lm": box.Variable(unicode.Lm), "Lo": box.Variable(unicode.Lo),
			"Logical_Order_Exception": box.Variable(unicode.Logical_Order_Exception), "Lower": box.Variable(unicode.Lower),
			"LowerCase": untyped{unicode.LowerCase}, "Lt": box.Variable(unicode.Lt), "Lu": box.Variable(unicode.Lu),
			"Lycian": box.Variable(unicode.Lycian), "Lydian": box.Variable(unicode.Lydian), "M": box.Variable(unicode.M),
			"Mahajani": box.Variable(unicode.Mahajani), "Makasar": box.Variable(unicode.Makasar),
			"Malayalam": box.Variable(unicode.Malayalam), "Mandaic": box.Variable(unicode.Mandaic),
			"Manichaean": box.Variable(unicode.Manichaean), "Marchen": box.Variable(unicode.Marchen), "Mark": box.Variable(unicode.Mark),
			"Masaram_Gondi": box.Variable(unicode.Masaram_Gondi), "MaxASCII": untyped{unicode.MaxASCII}, "MaxCase": untyped{unicode.MaxCase},
			"MaxLatin1": untyped{unicode.MaxLatin1}, "MaxRune": untyped{unicode.MaxRune}, "Mc": box.Variable(unicode.Mc),
			"Me": box.Variable(unicode.Me), "Medefaidrin": box.Variable(unicode.Medefaidrin),
			"Meetei_Mayek": box.Variable(unicode.Meetei_Mayek), "Mende_Kikakui": box.Variable(unicode.Mende_Kikakui),
			"Meroitic_Cursive": box.Variable(unicode.Meroitic_Cursive), "Meroitic_Hieroglyphs": box.Variable(unicode.Meroitic_Hieroglyphs),
			"Miao": box.Variable(unicode.Miao), "Mn": box.Variable(unicode.Mn), "Modi": box.Variable(unicode.Modi),
			"Mongolian": box.Variable(unicode.Mongolian), "Mro": box.Variable(unicode.Mro), "Multani": box.Variable(unicode.Multani),
			"Myanmar": box.Variable(unicode.Myanmar), "N": box.Variable(unicode.N), "Nabataean": box.Variable(unicode.Nabataean),
			"Nag_Mundari": box.Variable(unicode.Nag_Mundari), "Nandinagari": box.Variable(unicode.Nandinagari),
			"Nd": box.Variable(unicode.Nd), "New_Tai_Lue": box.Variable(unicode.New_Tai_Lue), "Newa": box.Variable(unicode.Newa),
			"Nko": box.Variable(unicode.Nko), "Nl": box.Variable(unicode.Nl), "No": box.Variable(unicode.No),
			"Noncharacter_Code_Point": box.Variable(unicode.Noncharacter_Code_Point), "Number": box.Variable(unicode.Number),
			"Nushu": box.Variable(unicode.Nushu), "Nyiakeng_Puachue_Hmong": box.Variable(unicode.Nyiakeng_Puachue_Hmong),
			"Ogham": box.Variable(unicode.Ogham), "Ol_Chiki": box.Variable(unicode.Ol_Chiki),
			"Old_Hungarian": box.Variable(unicode.Old_Hungarian), "Old_Italic": box.Variable(unicode.Old_Italic),
			"Old_North_Arabian": box.Variable(unicode.Old_North_Arabian), "Old_Permic": box.Variable(unicode.Old_Permic),
			"Old_Persian": box.Variable(unicode.Old_Persian), "Old_Sogdian": box.Variable(unicode.Old_Sogdian),
			"Old_South_Arabian": box.Variable(unicode.Old_South_Arabian), "Old_Turkic": box.Variable(unicode.Old_Turkic),
			"Old_Uyghur": box.Variable(unicode.Old_Uyghur), "Oriya": box.Variable(unicode.Oriya), "Osage": box.Variable(unicode.Osage),
			"Osmanya": box.Variable(unicode.Osmanya), "Other": box.Variable(unicode.Other),
			"Other_Alphabetic":                   box.Variable(unicode.Other_Alphabetic),
			"Other_Default_Ignorable_Code_Point": box.Variable(unicode.Other_Default_Ignorable_Code_Point),
			"Other_Grapheme_Extend":              box.Variable(unicode.Other_Grapheme_Extend),
			"Other_ID_Continue":                  box.Variable(unicode.Other_ID_Continue), "Other_ID_Start": box.Variable(unicode.Other_ID_Start),
			"Other_Lowercase": box.Variable(unicode.Other_Lowercase), "Other_Math": box.Variable(unicode.Other_Math),
			"Other_Uppercase": box.Variable(unicode.Other_Uppercase), "P": box.Variable(unicode.P),
			"Pahawh_Hmong": box.Variable(unicode.Pahawh_Hmong), "Palmyrene": box.Variable(unicode.Palmyrene),
			"Pattern_Syntax": box.Variable(unicode.Pattern_Syntax), "Pattern_White_Space": box.Variable(unicode.Pattern_White_Space),
			"Pau_Cin_Hau": box.Variable(unicode.Pau_Cin_Hau), "Pc": box.Variable(unicode.Pc), "Pd": box.Variable(unicode.Pd),
			"Pe": box.Variable(unicode.Pe), "Pf": box.Variable(unicode.Pf), "Phags_Pa": box.Variable(unicode.Phags_Pa),
			"Phoenician": box.Variable(unicode.Phoenician), "Pi": box.Variable(unicode.Pi), "Po": box.Variable(unicode.Po),
			"Prepended_Concatenation_Mark": box.Variable(unicode.Prepended_Concatenation_Mark),
			"PrintRanges":                  box.Variable(unicode.PrintRanges), "Properties": box.Variable(unicode.Properties), "Ps": box.Variable(unicode.Ps),
			"Psalter_Pahlavi": box.Variable(unicode.Psalter_Pahlavi), "Punct": box.Variable(unicode.Punct),
			"Quotation_Mark": box.Variable(unicode.Quotation_Mark), "Radical": box.Variable(unicode.Radical),
			"Range16": (*unicode.Range16)(nil), "Range32": (*unicode.Range32)(nil), "RangeTable": (*unicode.RangeTable)(nil),
			"Regional_Indicator": box.Variable(unicode.Regional_Indicator), "Rejang": box.Variable(unicode.Rejang),
			"ReplacementChar": untyped{unicode.ReplacementChar}, "Runic": box.Variable(unicode.Runic), "S": box.Variable(unicode.S),
			"STerm": box.Variable(unicode.STerm), "Samaritan": box.Variable(unicode.Samaritan),
			"Saurashtra": box.Variable(unicode.Saurashtra), "Sc": box.Variable(unicode.Sc), "Scripts": box.Variable(unicode.Scripts),
			"Sentence_Terminal": box.Variable(unicode.Sentence_Terminal), "Sharada": box.Variable(unicode.Sharada),
			"Shavian": box.Variable(unicode.Shavian), "Siddham": box.Variable(unicode.Siddham),
			"SignWriting": box.Variable(unicode.SignWriting), "SimpleFold": unicode.SimpleFold, "Sinhala": box.Variable(unicode.Sinhala),
			"Sk": box.Variable(unicode.Sk), "Sm": box.Variable(unicode.Sm), "So": box.Variable(unicode.So),
			"Soft_Dotted": box.Variable(unicode.Soft_Dotted), "Sogdian": box.Variable(unicode.Sogdian),
			"Sora_Sompeng": box.Variable(unicode.Sora_Sompeng), "Soyombo": box.Variable(unicode.Soyombo),
			"Space": box.Variable(unicode.Space), "SpecialCase": (*unicode.SpecialCase)(nil), "Sundanese": box.Variable(unicode.Sundanese),
			"Syloti_Nagri": box.Variable(unicode.Syloti_Nagri), "Symbol": box.Variable(unicode.Symbol),
			"Syriac": box.Variable(unicode.Syriac), "Tagalog": box.Variable(unicode.Tagalog), "Tagbanwa": box.Variable(unicode.Tagbanwa),
			"Tai_Le": box.Variable(unicode.Tai_Le), "Tai_Tham": box.Variable(unicode.Tai_Tham), "Tai_Viet": box.Variable(unicode.Tai_Viet),
			"Takri": box.Variable(unicode.Takri), "Tamil": box.Variable(unicode.Tamil), "Tangsa": box.Variable(unicode.Tangsa),
			"Tangut": box.Variable(unicode.Tangut), "Telugu": box.Variable(unicode.Telugu),
			"Terminal_Punctuation": box.Variable(unicode.Terminal_Punctuation), "Thaana": box.Variable(unicode.Thaana),
			"Thai": box.Variable(unicode.Thai), "Tibetan": box.Variable(unicode.Tibetan), "Tifinagh": box.Variable(unicode.Tifinagh),
			"Tirhuta": box.Variable(unicode.Tirhuta), "Title": box.Variable(unicode.Title), "TitleCase": untyped{unicode.TitleCase},
			"To": unicode.To, "ToLower": unicode.ToLower, "ToTitle": unicode.ToTitle, "ToUpper": unicode.ToUpper,
			"Toto": box.Variable(unicode.Toto), "TurkishCase": box.Variable(unicode.TurkishCase), "Ugaritic": box.Variable(unicode.Ugaritic),
			"Unified_Ideograph": box.Variable(unicode.Unified_Ideograph), "Upper": box.Variable(unicode.Upper),
			"UpperCase": untyped{unicode.UpperCase}, "UpperLower": untyped{unicode.UpperLower}, "Vai": box.Variable(unicode.Vai),
			"Variation_Selector": box.Variable(unicode.Variation_Selector), "Version": untyped{unicode.Version},
			"Vithkuqi": box.Variable(unicode.Vithkuqi), "Wancho": box.Variable(unicode.Wancho),
			"Warang_Citi": box.Variable(unicode.Warang_Citi), "White_Space": box.Variable(unicode.White_Space),
			"Yezidi": box.Variable(unicode.Yezidi), "Yi": box.Variable(unicode.Yi), "Z": box.Variable(unicode.Z),
			"Zanabazar_Square": box.Variable(unicode.Zanabazar_Square), "Zl": box.Variable(unicode.Zl), "Zp": box.Variable(unicode.Zp),
			"Zs": box.Variable(unicode.Zs),
		}
	case "unicode/utf16":
		return map[string]any{
			"AppendRune": utf16.AppendRune, "Decode": utf16.Decode, "DecodeRune": utf16.DecodeRune, "Encode": utf16.Encode,
			"EncodeRune": utf16.EncodeRune, "IsSurrogate": utf16.IsSurrogate, "RuneLen": utf16.RuneLen,
		}
	case "unicode/utf8":
		return map[string]any{
			"AppendRune": utf8.AppendRune, "DecodeLastRune": utf8.DecodeLastRune, "DecodeLastRuneInString": utf8.DecodeLastRuneInString,
			"DecodeRune": utf8.DecodeRune, "DecodeRuneInString": utf8.DecodeRuneInString, "EncodeRune": utf8.EncodeRune,
			"FullRune": utf8.FullRune, "FullRuneInString": utf8.FullRuneInString, "MaxRune": untyped{utf8.MaxRune},
			"RuneCount": utf8.RuneCount, "RuneCountInString": utf8.RuneCountInString, "RuneError": untyped{utf8.RuneError},
			"RuneLen": utf8.RuneLen, "RuneSelf": untyped{utf8.RuneSelf}, "RuneStart": utf8.RuneStart, "UTFMax": untyped{utf8.UTFMax},
			"Valid": utf8.Valid, "ValidRune": utf8.ValidRune, "ValidString": utf8.ValidString,
		}
	default:
		return map[string]any{}
	}
}
