package library

import (
	"bufio"
	"bytes"
	"cmp"
	"container/list"
	"image"
	"io"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strings"

	"warpbook/script/gocell/internal/machine"
)

// This file estimates the memory of the functions that can allocate far more than their arguments hold.

const (
	wordBytes  = 8
	sliceBytes = 3 * wordBytes
)

// priceOf returns the price of a function that reviewed.txt calls priced, or nil.
func priceOf(name Name) func(*call) float64 {
	switch name.Path {
	case "bytes", "strings":
		return textPrice(name.Member)
	case "bufio":
		return (*call).bufferBytes
	case "container/list":
		return func(c *call) float64 { return machine.Times(argument[*list.List](c, 1).Len(), 6*wordBytes) }
	case "container/ring":
		return perUnit(0, 4*wordBytes)
	case "encoding/json":
		return jsonPrice(name.Member)
	case "image", "image/draw", "image/gif", "image/jpeg", "image/png":
		return imagePrice(name.Member)
	case "math/big":
		return bigPrice(name)
	case "math/rand", "math/rand/v2":
		return func(c *call) float64 { return wordBytes * c.number(len(c.args)-1) }
	case "regexp":
		return regexpPrice(name)
	case "strconv": // The precision comes last but one.
		return func(c *call) float64 {
			digits := 4 * max(c.number(len(c.args)-2), 0)
			return digits + growth(c.args[0].Interface(), digits+32)
		}
	default:
		return nil
	}
}

func argument[T any](c *call, i int) T {
	value, _ := c.args[i].Interface().(T) // It may be nil.
	return value
}

func (c *call) number(i int) float64 {
	return c.args[i].Convert(reflect.TypeFor[float64]()).Float()
}

func (c *call) length(i int) float64 { return float64(c.args[i].Len()) }

// count returns how often argument part occurs in argument whole. Both are strings, or both bytes.
func (c *call) count(whole, part int) float64 {
	if c.args[whole].Kind() == reflect.String {
		return float64(strings.Count(c.args[whole].String(), c.args[part].String()))
	}
	return float64(bytes.Count(c.args[whole].Bytes(), c.args[part].Bytes()))
}

// atMost applies the limit in argument i, if there is one and it is not negative.
func (c *call) atMost(i int, count float64) float64 {
	if i < len(c.args) && c.number(i) >= 0 {
		return min(count, c.number(i))
	}
	return count
}

// perUnit is the price of a function that allocates size bytes for each unit of one argument.
func perUnit(i int, size float64) func(*call) float64 {
	return func(c *call) float64 { return size * c.number(i) }
}

// bufferBytes also lets bufio see a buffer that it is given, which it returns in place of a second.
func (c *call) bufferBytes() float64 {
	if r, ok := c.args[0].Interface().(*watchedScanner); ok && reflect.TypeOf(r.reader) == reflect.TypeFor[*bufio.Reader]() {
		c.args[0] = reflect.ValueOf(r.reader)
	} else if w, ok := c.args[0].Interface().(*watchedWriter); ok && reflect.TypeOf(w.writer) == reflect.TypeFor[*bufio.Writer]() {
		c.args[0] = reflect.ValueOf(w.writer)
	}
	if len(c.args) == 1 {
		return 0
	}
	return c.number(1)
}

func textPrice(member string) func(*call) float64 {
	switch member {
	case "Fields", "FieldsFunc":
		return func(c *call) float64 { return c.length(0) / 2 * sliceBytes }
	case "Grow":
		return func(c *call) float64 { return growth(c.args[0].Interface(), c.number(1)) }
	case "Join":
		return func(c *call) float64 { return c.weight(0).Bytes + c.length(0)*c.length(1) }
	case "Repeat":
		return func(c *call) float64 { return c.length(0) * c.number(1) }
	case "Replace", "ReplaceAll":
		return func(c *call) float64 {
			if replacer, ok := c.args[0].Interface().(*strings.Replacer); ok {
				n, _ := replacer.WriteString(io.Discard, c.args[1].String())
				return 3 * float64(n)
			}
			return c.length(0) + c.atMost(3, c.count(0, 1))*c.length(2)
		}
	case "Split", "SplitAfter", "SplitAfterN", "SplitN":
		return func(c *call) float64 { // Given a limit, it makes room for as many as there could be.
			if len(c.args) > 2 && c.number(2) >= 0 {
				return min(c.length(0), c.number(2)) * sliceBytes
			}
			return c.count(0, 1) * sliceBytes
		}
	case "ToValidUTF8":
		return func(c *call) float64 { return c.length(0) * (1 + c.length(1)) }
	default:
		return nil
	}
}

func regexpPrice(name Name) func(*call) float64 {
	switch member := name.Member; {
	case name.Type == "": // A repeat is spelled out up to a thousand times, and the package has a limit of its own.
		return func(c *call) float64 { return min(c.length(0)*(32<<10), 128<<20) }
	case strings.HasSuffix(member, "Func"):
		return func(c *call) float64 {
			replace, total := c.args[2], c.length(1)
			c.args[2] = reflect.MakeFunc(replace.Type(), func(match []reflect.Value) []reflect.Value {
				results := replace.Call(match)
				if total += float64(results[0].Len()); total > c.paidBytes {
					c.paidBytes = 1.25 * total
					c.library.machine.Reserve(2 * total)
				}
				return results
			})
			return 2 * total
		}
	case strings.HasPrefix(member, "Replace"): // A $1 stands for at most the match.
		return func(c *call) float64 {
			groups := float64(bytes.Count(c.args[2].Convert(reflect.TypeFor[[]byte]()).Bytes(), []byte("$")))
			return 3 * (c.length(1)*(1+groups) + c.perMatch(c.length(2)))
		}
	default:
		return func(c *call) float64 {
			each := 3 * sliceBytes * float64(2+argument[*regexp.Regexp](c, 0).NumSubexp())
			if c.number(2) >= 0 {
				return each * min(c.number(2), c.length(1)+1)
			}
			return c.perMatch(each)
		}
	}
}

// perMatch returns bytes for each match of a Regexp's text. It counts them only if that may matter.
func (c *call) perMatch(bytes float64) float64 {
	if most := bytes * (c.length(1) + 1); most < machine.LargeBytes {
		return most
	}
	c.library.machine.Reserve(3 * c.length(1))
	total := 0.0
	argument[*regexp.Regexp](c, 0).ReplaceAllStringFunc(c.args[1].Convert(reflect.TypeFor[string]()).String(), func(string) string {
		c.library.machine.Check()
		total += bytes
		return ""
	})
	return total
}

func imagePrice(member string) func(*call) float64 {
	area := func(r image.Rectangle) float64 {
		return (float64(r.Max.X) - float64(r.Min.X)) * (float64(r.Max.Y) - float64(r.Min.Y))
	}
	// A palette's image is a byte for each pixel, and a row may be held several times over.
	whole := func(r image.Rectangle) float64 { return area(r) + 8*wordBytes*(float64(r.Max.X)-float64(r.Min.X)) }
	switch member {
	case "Decode", "DecodeAll":
		return (*call).decodedImageBytes
	case "Encode":
		return func(c *call) float64 {
			c.inspectInterfaces()
			for i := range c.args {
				if picture := argument[image.Image](c, i); picture != nil {
					return whole(picture.Bounds())
				}
			}
			return 0
		}
	case "Draw": // with dithering
		return func(c *call) float64 { return c.inspectInterfaces() + whole(argument[image.Image](c, 1).Bounds()) }
	default:
		pixelBytes := map[string]float64{"NewAlpha": 1, "NewGray": 1, "NewPaletted": 1, "NewRGBA64": 8, "NewNRGBA64": 8}[member]
		return func(c *call) float64 { return cmp.Or(pixelBytes, 4) * area(argument[image.Rectangle](c, 0)) }
	}
}

// decodedImageBytes reads an image's size from its header, which it then puts back.
func (c *call) decodedImageBytes() float64 {
	const pixelBytes = 16 // as in a progressive JPEG, or an interlaced PNG of 16 bits
	r := argument[io.Reader](c, 0)
	var header bytes.Buffer
	c.perByteRead = 3
	config, _, _ := image.DecodeConfig(io.TeeReader(r, &header)) // The call itself will say what is wrong.
	c.perByteRead, c.args[0] = 0, reflect.ValueOf(io.MultiReader(&header, r))
	return pixelBytes * machine.Times(config.Width, config.Height)
}

// bigPrice charges a byte for each bit of the result, which leaves room for the working.
func bigPrice(name Name) func(*call) float64 {
	const digitBits = 4
	var bits func(c *call) float64
	switch name.Member {
	case "Exp":
		bits = func(c *call) float64 {
			x, modulus := argument[*big.Int](c, 1), argument[*big.Int](c, 3)
			if modulus != nil && modulus.Sign() != 0 || x.BitLen() <= 1 {
				return 0
			}
			power, _ := argument[*big.Int](c, 2).Float64()
			return float64(x.BitLen()) * power
		}
	case "MulRange":
		bits = func(c *call) float64 {
			if low, high := c.number(1), c.number(2); low <= high && (low > 0 || high < 0) {
				return (high - low + 1) * math.Log2(max(-low, high))
			}
			return 0
		}
	case "Binomial":
		bits = func(c *call) float64 {
			if n, k := c.number(1), c.number(2); 0 < k && k < n {
				return min(n, min(k, n-k)*math.Log2(n))
			}
			return 0
		}
	case "Lsh", "ParseFloat":
		bits = perUnit(2, 1)
	case "SetBit": // It works in place.
		bits = perUnit(2, 1.0/8)
	case "Append", "FloatString", "Text": // The last is a precision, or a base.
		bits = func(c *call) float64 { return digitBits * c.number(len(c.args)-1) }
	default:
		return nil
	}
	return func(c *call) float64 { return 8*c.weight(0).Bytes + max(bits(c), 0) }
}
