package host

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/run/cformat"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
)

var fileFunctions = map[string]function{
	"fopen": f2((*process).fopen), "freopen": f3((*process).freopen), "tmpfile": f0((*process).tmpfile), "fclose": f1((*process).fclose),
	"fflush": f1((*process).fflush), "fread": f4((*process).fread), "fwrite": f4((*process).fwrite),
	"__get_and_lend": f2((*process).getAndLend), "__unget": f2((*process).ungetc), "fgets": f3((*process).fgets),
	"getdelim": f4((*process).getdelim), "__put_and_lend": f3((*process).putAndLend), "fputs": f2((*process).fputs),
	"fseek": f3((*process).fseek), "ftell": f1((*process).ftell), "feof": f1((*process).feof),
	"ferror": f1((*process).ferror), "clearerr": f1((*process).clearerr),
	"remove": f1((*process).remove), "rename": f2((*process).rename),
	"getcwd": f2((*process).getcwd), "mkdir": f1((*process).mkdir), "__file_status": f2((*process).fileStatus),
}

// handle is a FILE*.
type handle uint64

const (
	stdin handle = iota + 1
	stdout
	stderr
)

// maxOpenFiles is Linux's usual limit.
const maxOpenFiles = 1024

type stdio struct {
	files      map[handle]*file
	lastHandle handle
	onDisk     int
	screen     *screen

	reading, writing window
}

type (
	readerFunc func([]byte) (int, error)
	writerFunc func([]byte) (int, error)
)

func (f readerFunc) Read(data []byte) (int, error)  { return f(data) }
func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

// openStandardFiles keeps the three in step, as a terminal does.
func (p *process) openStandardFiles() {
	p.screen, p.lastHandle = &screen{buffer: bufio.NewWriter(p.Stdout)}, stderr
	p.files = map[handle]*file{
		stdin: {reader: readerFunc(p.readInput)},
		stdout: {writer: writerFunc(func(data []byte) (int, error) {
			n, err := p.screen.Write(data)
			p.stop(err)
			return n, nil
		})},
		stderr: {writer: writerFunc(func(data []byte) (int, error) {
			p.stop(p.screen.Flush())
			return p.Stderr.Write(data)
		})},
	}
}

// readInput reads on another goroutine, since an interrupt cannot end a terminal's read.
func (p *process) readInput(data []byte) (n int, err error) {
	p.stop(p.screen.Flush())
	done := make(chan struct{})
	go func() {
		n, err = p.Stdin.Read(data)
		close(done)
	}()
	select {
	case <-done:
	case <-p.ctx.Done():
		p.stop(fmt.Errorf("interrupted while waiting for input at %v: %w", p.call.Pos, p.ctx.Err()))
	}
	return n, err
}

// warn tells the user something that the program does not.
func (p *process) warn(format string, args ...any) {
	if p.settleWriting(); p.screen.Flush() == nil {
		fmt.Fprintf(p.Stderr, format, args...)
	}
}

func (p *process) closeFiles() error {
	err := p.guard(driver.Call{}, p.settleWriting)
	for _, f := range p.files {
		err = errors.Join(err, f.close())
	}
	return errors.Join(err, p.screen.Flush())
}

// file returns an open file, with nothing of it lent.
func (p *process) file(h handle) *file {
	if p.settleWriting(); h == p.reading.file {
		p.settleReading()
	}
	f := p.files[h]
	switch {
	case h == 0:
		p.check(&diag.Finding{
			Kind: diag.InvalidPointer, Count: 1, Message: "is given a null FILE*",
			Help: "fopen gives null when it cannot open a file: check its result, and that the file is in the current folder",
		})
	case f == nil:
		p.check(&diag.Finding{Kind: diag.InvalidPointer, Count: 1, Message: "is given a FILE* that is not open"})
	}
	return f
}

func (p *process) addFile(f *file) handle {
	p.lastHandle++
	p.files[p.lastHandle] = f
	return p.lastHandle
}

func (p *process) open(path, mode string) (*file, error) {
	if mode == "" || strings.IndexByte("rwa", mode[0]) < 0 {
		return nil, einval
	}
	if p.onDisk == maxOpenFiles {
		return nil, emfile
	}
	flags := map[byte]int{'w': os.O_CREATE | os.O_TRUNC, 'a': os.O_CREATE | os.O_APPEND}[mode[0]]
	update := strings.Contains(mode, "+")
	switch {
	case update:
		flags |= os.O_RDWR
	case mode[0] != 'r':
		flags |= os.O_WRONLY
	}
	if strings.Contains(mode, "x") {
		flags |= os.O_EXCL
	}
	disk, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return nil, err
	}
	p.onDisk++
	f := &file{reader: disk, seeker: disk, closer: disk}
	if update || mode[0] != 'r' {
		f.buffer = bufio.NewWriterSize(disk, readChunk)
		f.writer = f.buffer
	}
	return f, nil
}

func (p *process) fopen(path, mode address) handle {
	f, err := p.open(p.string(path), p.string(mode))
	if p.status(err) != 0 {
		return 0
	}
	return p.addFile(f)
}

// tmpfile keeps its file in memory, where nothing is left to clean up.
func (p *process) tmpfile() handle {
	t := &text{spare: p.space.Spare}
	buffer := bufio.NewWriter(t)
	return p.addFile(&file{reader: t, writer: buffer, seeker: t, buffer: buffer})
}

func (p *process) freopen(path, mode address, h handle) handle {
	p.fclose(h)
	f, err := p.open(p.string(path), p.string(mode))
	if p.status(err) != 0 {
		return 0
	}
	p.files[h] = f
	return h
}

func (p *process) fclose(h handle) int32 {
	f := p.file(h)
	if delete(p.files, h); f.closer != nil {
		p.onDisk--
	}
	return p.status(f.close())
}

func (p *process) fflush(h handle) int32 {
	if h != 0 {
		return p.status(p.file(h).flush())
	}
	p.settleWriting()
	var err error
	for _, f := range p.files {
		err = errors.Join(err, f.flush())
	}
	return p.status(err)
}

// read moves what take would to memory.
func (p *process) read(out address, limit int64, delimiter int, h handle) int64 {
	return p.file(h).take(limit, delimiter, func(piece []byte, offset int64) {
		p.stop(p.ctx.Err())
		p.write(out+address(offset), piece)
	})
}

func (p *process) fread(out address, size, count uint64, h handle) uint64 {
	return uint64(p.read(out, product(size, count), cformat.EOF, h)) / max(size, 1)
}

// put writes to a file, and returns success unless that failed.
func (p *process) put(h handle, data []byte, success int32) int32 {
	if p.status(p.file(h).put(data)) != 0 {
		return cformat.EOF
	}
	return success
}

func (p *process) fwrite(data address, size, count uint64, h handle) uint64 {
	read := p.space.View // a file may hold the padding of structures, which is unset
	if h == stdout {
		read = p.space.Use
	}
	text, finding := read(memory.HostSide, data, product(size, count))
	if p.check(finding); size == 0 || p.put(h, text, 0) != 0 {
		return 0
	}
	return count
}

func (p *process) ungetc(c int32, h handle) int32 {
	if c == cformat.EOF {
		return c
	}
	p.file(h).unread(byte(c))
	return c & 0xff
}

func (p *process) fgets(out address, size int32, h handle) address {
	n := p.read(out, int64(size)-1, '\n', h)
	if n == 0 && size != 1 {
		return 0
	}
	p.store(out+address(n), 1, 0)
	return out
}

func (p *process) getdelim(line, capacity address, delimiter int32, h handle) int64 {
	n := p.file(h).take(math.MaxInt64, int(byte(delimiter)), func(piece []byte, offset int64) {
		at, needed := address(0), uint64(offset)+uint64(len(piece))+1
		if p.load(capacity, 8) != 0 { // otherwise glibc ignores the pointer, which programs leave unset
			at = p.load(line, 8)
		}
		if at == 0 || p.load(capacity, 8) < needed {
			if at = p.realloc(at, int64(2*needed)); at == 0 {
				p.stop(enomem)
			}
			p.store(line, 8, at)
			p.store(capacity, 8, 2*needed)
		}
		p.writeString(at+address(offset), string(piece))
	})
	if n == 0 {
		return cformat.EOF
	}
	return n
}

func (p *process) fputs(text address, h handle) int32 { return p.put(h, []byte(p.string(text)), 1) }

func (p *process) fseek(h handle, offset int64, whence int32) int32 {
	if whence < io.SeekStart || whence > io.SeekEnd {
		return p.status(einval)
	}
	return p.status(p.file(h).seek(offset, int(whence)))
}

func (p *process) ftell(h handle) int64 {
	at, err := p.file(h).tell()
	if p.status(err) != 0 {
		return -1
	}
	return at
}

func (p *process) feof(h handle) int32 {
	f := p.file(h)
	return truth(f.eof && f.next == len(f.ahead))
}

func (p *process) ferror(h handle) int32 { return truth(p.file(h).failed) }

func (p *process) clearerr(h handle) void {
	f := p.file(h)
	f.eof, f.failed = false, false
	return 0
}

func (p *process) remove(path address) int32 { return p.status(os.Remove(p.string(path))) }

func (p *process) rename(from, to address) int32 {
	return p.status(os.Rename(p.string(from), p.string(to)))
}

func (p *process) mkdir(path address) int32 { return p.status(os.Mkdir(p.string(path), 0o777)) }

func (p *process) getcwd(out address, size uint64) address {
	path, err := os.Getwd()
	if out == 0 && err == nil {
		return p.newString(path)
	}
	if err == nil && uint64(len(path)) >= size {
		err = erange
	}
	if p.status(err) != 0 {
		return 0
	}
	p.writeString(out, path)
	return out
}

// fileStatus returns the size of a file, or -1, and says whether it is a folder.
func (p *process) fileStatus(path, isFolder address) int64 {
	info, err := os.Stat(p.string(path))
	if p.status(err) != 0 {
		return -1
	}
	p.store(isFolder, 1, uint64(truth(info.IsDir())))
	return info.Size()
}
