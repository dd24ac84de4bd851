// Streams are thin: every one, string streams too, is a FILE, and the runtime formats its numbers.
#pragma once
#include <locale.h>
#include <string>

namespace std {
typedef long streamsize, streamoff, streampos;

// The runtime reads this layout.
struct __stream_format {
  FILE* file = nullptr;
  streamsize field_width = 0, digits = 6;
  int format_flags = 0x1002;  // dec and skipws
  char padding = ' ';
};
}

extern "C" {
// Each writes one padded field, and reports success.
bool __stream_put_text(const std::__stream_format* format, const char* text, size_t count);
bool __stream_put_integer(const std::__stream_format* format, unsigned long value, int bytes, bool is_signed);
bool __stream_put_real(const std::__stream_format* format, double value);
}

namespace std {
struct streambuf { FILE* file; };

class locale {
 public:
  explicit locale(const char* name = "C") {
    if (!setlocale(LC_ALL, name)) throw runtime_error("only the C locale is installed");
  }
  static locale classic() { return locale(); }
  static locale global(locale) { return locale(); }
  string name() const { return "C"; }
};

class ios : protected __stream_format {
 protected:
  int state = 0, throwing = 0;
  streambuf buffer;

  static constexpr FILE* no_file = nullptr;
  void swap(ios& s) { std::swap<__stream_format>(*this, s); std::swap(state, s.state); }

 public:
  typedef int fmtflags, iostate, openmode, seekdir;
  static constexpr int boolalpha = 1, dec = 2, fixed = 4, hex = 8, internal = 0x10, left = 0x20, oct = 0x40, right = 0x80,
                       scientific = 0x100, showbase = 0x200, showpoint = 0x400, showpos = 0x800, skipws = 0x1000,
                       unitbuf = 0x2000, uppercase = 0x4000, adjustfield = 0xB0, basefield = 0x4A, floatfield = 0x104;
  static constexpr int goodbit = 0, badbit = 1, eofbit = 2, failbit = 4;
  static constexpr int app = 1, ate = 2, binary = 4, in = 8, out = 16, trunc = 32;
  static constexpr int beg = SEEK_SET, cur = SEEK_CUR, end = SEEK_END;

  explicit ios(FILE* f) { file = f; }
  ios(const ios&) = delete;
  static bool sync_with_stdio(bool = true) { return true; }
  void tie(const void*) {}
  locale imbue(locale) { return locale(); }
  locale getloc() const { return locale(); }
  streambuf* rdbuf() { buffer.file = file; return &buffer; }
  streambuf* rdbuf(streambuf* other) { streambuf* old = new streambuf{file}; file = other->file; return old; }

  int flags() const { return format_flags; }
  int flags(int all) { return std::exchange(format_flags, all); }
  int setf(int set) { return flags(format_flags | set); }
  int setf(int set, int field) { return flags((format_flags & ~field) | (set & field)); }
  void unsetf(int field) { format_flags &= ~field; }
  streamsize width() const { return field_width; }
  streamsize width(streamsize n) { return std::exchange(field_width, n); }
  streamsize precision() const { return digits; }
  streamsize precision(streamsize n) { return std::exchange(digits, n); }
  char fill() const { return padding; }
  char fill(char c) { return std::exchange(padding, c); }
  ios& copyfmt(const ios& s) { flags(s.format_flags); width(s.field_width); precision(s.digits); fill(s.padding); return *this; }

  struct failure : runtime_error { using runtime_error::runtime_error; };
  int exceptions() const { return throwing; }
  void exceptions(int bits) { throwing = bits; clear(state); }
  int rdstate() const { return state; }
  void clear(int bits = 0) { if ((state = bits) & throwing) throw failure("basic_ios::clear: iostream error"); }
  void setstate(int bits) { clear(state | bits); }
  bool good() const { return state == 0; }
  bool eof() const { return state & eofbit; }
  bool bad() const { return state & badbit; }
  bool fail() const { return state & (failbit | badbit); }
  bool operator!() const { return fail(); }
  explicit operator bool() const { return !fail(); }
};
typedef ios ios_base;

class ostream : public ios {
  ostream& wrote(bool ok) { field_width = 0; if (!ok) setstate(badbit); return *this; }

 public:
  explicit ostream(FILE* f) : ios(f) {}
  explicit ostream(streambuf* b) : ios(b->file) {}
  ostream& __field(const char* text, size_t count) { return wrote(__stream_put_text(this, text, count)); }
  ostream& put(char c) { return write(&c, 1); }
  ostream& write(const char* data, streamsize n) { if (!file || fwrite(data, 1, n, file) != size_t(n)) setstate(badbit); return *this; }
  ostream& flush() { if (file) fflush(file); return *this; }
  streampos tellp() { return fail() ? -1 : ftell(file); }
  ostream& seekp(streamoff offset, int whence = SEEK_SET) { if (fail() || fseek(file, offset, whence)) setstate(failbit); return *this; }

#define INTEGER(T) ostream& operator<<(T value) { return wrote(__stream_put_integer(this, value, sizeof(T), (T)-1 < 0)); }
  INTEGER(short) INTEGER(unsigned short) INTEGER(int) INTEGER(unsigned)
  INTEGER(long) INTEGER(unsigned long) INTEGER(long long) INTEGER(unsigned long long)
#undef INTEGER
  ostream& operator<<(double value) { return wrote(__stream_put_real(this, value)); }
  ostream& operator<<(float value) { return *this << double(value); }
  ostream& operator<<(long double value) { return *this << double(value); }
  ostream& operator<<(char c) { return __field(&c, 1); }
  ostream& operator<<(signed char c) { return *this << char(c); }
  ostream& operator<<(unsigned char c) { return *this << char(c); }
  ostream& operator<<(const char* text) { return text ? __field(text, strlen(text)) : wrote(false); }
  ostream& operator<<(const unsigned char* text) { return *this << (const char*)text; }
  ostream& operator<<(const string& s) { return __field(s.data(), s.size()); }
  ostream& operator<<(string_view s) { return __field(s.data(), s.size()); }
  ostream& operator<<(nullptr_t) { return *this << "nullptr"; }
  ostream& operator<<(bool value) { return format_flags & boolalpha ? *this << (value ? "true" : "false") : *this << int(value); }
  ostream& operator<<(const void* address) { char text[24]; return __field(text, sprintf(text, "%#lx", (size_t)address)); }
  ostream& operator<<(streambuf* source) {
    char chunk[4096];
    while (size_t n = fread(chunk, 1, sizeof chunk, source->file)) write(chunk, n);
    return *this;
  }
  ostream& operator<<(ostream& (*manipulator)(ostream&)) { return manipulator(*this); }
  ostream& operator<<(ios& (*manipulator)(ios&)) { manipulator(*this); return *this; }
};

// Deriving from ostream spares every program a virtual base class. An istream's file refuses writes.
class istream : public ostream {
  streamsize last_count = 0;

  bool ready(bool skip) {
    if (state || !file) { setstate(failbit); return false; }
    if (skip && format_flags & skipws) fscanf(file, " ");
    if (peek() == EOF) setstate(failbit);
    return !state;
  }
  template <class T> istream& scan(const char* format, T& out) {
    if (!ready(true)) return *this;
    if (fscanf(file, format, &out) != 1) { out = 0; setstate(failbit); }
    if (feof(file)) setstate(eofbit);
    return *this;
  }
  template <class T> istream& integer(T& out) {
    long value = out;
    scan(format_flags & hex ? "%lx" : format_flags & oct ? "%lo" : !(format_flags & dec) ? "%li" : T(-1) < 0 ? "%ld" : "%lu", value);
    out = T(value);
    if (T(-1) < 0 && out != value) {
      out = T((~0UL >> (65 - 8 * sizeof(T))) + (value < 0));
      setstate(failbit);
    }
    return *this;
  }
  int next() { int c = fgetc(file); if (c == EOF) setstate(eofbit); return c; }

 public:
  explicit istream(FILE* f) : ostream(f) {}
  explicit istream(streambuf* b) : ostream(b) {}
  streamsize gcount() const { return last_count; }
  int peek() { return state || !file ? EOF : ungetc(next(), file); }
  int get() { last_count = ready(false); return last_count ? next() : EOF; }
  istream& get(char& c) { if (int got = get(); got != EOF) c = char(got); return *this; }
  istream& get(char* out, streamsize size, char delimiter = '\n') {
    last_count = 0;
    for (int c; last_count + 1 < size && (c = peek()) != EOF && c != delimiter;) out[last_count++] = char(next());
    if (size > 0) out[last_count] = 0;
    if (!last_count) setstate(failbit);
    return *this;
  }
  int sync() { return 0; }
  istream& putback(char c) { state &= ~eofbit; ungetc((unsigned char)c, file); return *this; }
  istream& unget() { return seekg(-1, cur); }
  istream& read(char* out, streamsize n) {
    last_count = state || !file ? 0 : fread(out, 1, n, file);
    if (last_count < n) setstate(eofbit | failbit);
    return *this;
  }
  istream& ignore(streamsize n = 1, int delimiter = EOF) {
    for (int c; n > 0 && !state && (c = next()) != EOF && c != delimiter;) n--;
    return *this;
  }
  istream& __line(string& line, char delimiter) {
    if (!state) line.clear();
    if (!ready(false)) return *this;
    char* text = nullptr;
    size_t capacity = 0;
    last_count = getdelim(&text, &capacity, delimiter, file);
    bool ended = text[last_count - 1] == delimiter;
    line.append(text, last_count - ended);
    free(text);
    if (!ended) setstate(eofbit);
    return *this;
  }
  istream& getline(char* out, streamsize size, char delimiter = '\n') {
    string line;
    __line(line, delimiter);
    out[line.copy(out, size - 1)] = 0;
    if (line.size() >= size_t(size)) setstate(failbit);
    return *this;
  }
  streampos tellg() { return tellp(); }
  istream& seekg(streamoff offset, int whence = SEEK_SET) { state &= ~eofbit; seekp(offset, whence); return *this; }

#define INTEGER(T) istream& operator>>(T& out) { return integer(out); }
  INTEGER(bool) INTEGER(short) INTEGER(unsigned short) INTEGER(int) INTEGER(unsigned)
  INTEGER(long) INTEGER(unsigned long) INTEGER(long long) INTEGER(unsigned long long)
#undef INTEGER
  istream& operator>>(float& out) { return scan("%f", out); }
  istream& operator>>(double& out) { return scan("%lf", out); }
  istream& operator>>(char& out) { if (ready(true)) out = char(next()); return *this; }
  istream& operator>>(unsigned char& out) { return *this >> (char&)out; }
  istream& operator>>(string& word) {
    if (!ready(true)) return *this;
    word.clear();
    for (int c; (!field_width || word.size() < size_t(field_width)) && (c = peek()) != EOF && !isspace(c);) word.push_back(char(next()));
    field_width = 0;
    return *this;
  }
  istream& operator>>(char* out) { string word; field_width -= field_width > 1; if (*this >> word) strcpy(out, word.c_str()); return *this; }
  istream& operator>>(istream& (*manipulator)(istream&)) { return manipulator(*this); }
  istream& operator>>(ios& (*manipulator)(ios&)) { manipulator(*this); return *this; }
};
typedef istream iostream;
template <class Char, class = char_traits<Char>> using basic_ostream = enable_if_t<__is_same(Char, char), ostream>;
template <class Char, class = char_traits<Char>> using basic_istream = enable_if_t<__is_same(Char, char), istream>;

inline istream& getline(istream& in, string& line, char delimiter = '\n') { return in.__line(line, delimiter); }
inline istream& getline(istream&& in, string& line, char delimiter = '\n') { return in.__line(line, delimiter); }
inline istream& ws(istream& in) { while (isspace(in.peek())) in.get(); return in; }
inline ostream& flush(ostream& out) { return out.flush(); }
inline ostream& endl(ostream& out) { return out.put('\n').flush(); }
inline ostream& ends(ostream& out) { return out.put(0); }

#define SWITCH(flag)                                              \
  inline ios& flag(ios& s) { s.setf(ios::flag); return s; }       \
  inline ios& no##flag(ios& s) { s.unsetf(ios::flag); return s; }
SWITCH(boolalpha) SWITCH(showbase) SWITCH(showpoint) SWITCH(showpos) SWITCH(skipws) SWITCH(unitbuf) SWITCH(uppercase)
#undef SWITCH
#define CHOICE(name, flags, field) inline ios& name(ios& s) { s.setf(flags, ios::field); return s; }
CHOICE(dec, ios::dec, basefield) CHOICE(hex, ios::hex, basefield) CHOICE(oct, ios::oct, basefield)
CHOICE(left, ios::left, adjustfield) CHOICE(right, ios::right, adjustfield) CHOICE(internal, ios::internal, adjustfield)
CHOICE(fixed, ios::fixed, floatfield) CHOICE(scientific, ios::scientific, floatfield)
CHOICE(hexfloat, ios::floatfield, floatfield) CHOICE(defaultfloat, 0, floatfield)
#undef CHOICE

template <class T> class ostream_iterator {
  ostream* out;
  const char* separator;

 public:
  ostream_iterator(ostream& stream, const char* after = "") : out(&stream), separator(after) {}
  ostream_iterator& operator=(const T& value) { *out << value << separator; return *this; }
  __OUTPUT_ITERATOR(ostream_iterator)
};

template <class T, bool Raw = false> class istream_iterator {
  istream* in = nullptr;  // null at the end
  T value;

 public:
  istream_iterator() {}
  istream_iterator(istream& stream) : in(&stream) { ++*this; }
  const T& operator*() const { return value; }
  istream_iterator& operator++() {
    if constexpr (Raw) in->get(value);
    else *in >> value;
    if (in->fail()) in = nullptr;
    return *this;
  }
  bool operator==(const istream_iterator& other) const { return in == other.in; }
  bool operator!=(const istream_iterator& other) const { return in != other.in; }
};
template <class T> using istreambuf_iterator = istream_iterator<T, true>;
}
