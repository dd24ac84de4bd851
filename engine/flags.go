package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"warpbook/devices"
	"warpbook/internal/spell"
)

// A flag is one of nvcc's options. Its value follows an equals sign, or is the
// next word; after a one-letter name it may also follow directly.
type flag struct {
	names    string
	hasValue bool
	apply    func(o *Options, value string) error
}

func switchOn(field func(*Options) *bool) func(*Options, string) error {
	return func(o *Options, _ string) error {
		*field(o) = true
		return nil
	}
}

// switchOnIf is for an option that is given as true or false.
func switchOnIf(on bool, field func(*Options) *bool) func(*Options, string) error {
	return func(o *Options, value string) error {
		given, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("expected true or false")
		}
		*field(o) = given == on
		return nil
	}
}

func appendTo(field func(*Options) *[]string) func(*Options, string) error {
	return func(o *Options, value string) error {
		*field(o) = append(slices.Clip(*field(o)), value)
		return nil
	}
}

func noEffect(*Options, string) error { return nil }

var flags = []flag{
	{"-arch --gpu-architecture -gencode --generate-code", true, (*Options).setArch},
	{"-maxrregcount --maxrregcount", true, (*Options).setMaxRegisters},
	{"-Xptxas --ptxas-options", true, (*Options).setPtxas},
	{"-std --std", true, (*Options).setStandard},
	{"-fmad --fmad", true, switchOnIf(false, func(o *Options) *bool { return &o.NoFMA })},
	{"-ftz --ftz", true, switchOnIf(true, func(o *Options) *bool { return &o.FlushToZero })},
	{"-prec-div --prec-div", true, switchOnIf(false, func(o *Options) *bool { return &o.ApproxDivide })},
	{"-prec-sqrt --prec-sqrt", true, switchOnIf(false, func(o *Options) *bool { return &o.ApproxSqrt })},
	{"-G --device-debug", false, switchOn(func(o *Options) *bool { return &o.Debug })},
	{"-expt-relaxed-constexpr --expt-relaxed-constexpr", false, switchOn(func(o *Options) *bool { return &o.RelaxedConstexpr })},
	{"-use_fast_math --use_fast_math -cl-fast-relaxed-math", false, switchOn(func(o *Options) *bool { return &o.FastMath })},
	{"-res-usage --resource-usage", false, switchOn(func(o *Options) *bool { return &o.Verbose })},
	{"-w --disable-warnings", false, switchOn(func(o *Options) *bool { return &o.NoWarnings })},
	{"-D --define-macro", true, appendTo(func(o *Options) *[]string { return &o.Defines })},
	{"-U --undefine-macro", true, appendTo(func(o *Options) *[]string { return &o.Undefines })},
	{"-I --include-path -isystem --system-include", true, appendTo(func(o *Options) *[]string { return &o.IncludeDirs })},
	// These concern the host compiler or the linker, or ask for what is always on.
	{"-O --optimize -l --library -L --library-path -Xcompiler --compiler-options -Xlinker -ccbin " +
		"--compiler-bindir -code --gpu-code -rdc --relocatable-device-code -x --default-stream -diag-suppress -cudart --cudart -Xcudafe", true, noEffect},
	{"-g --debug -lineinfo --generate-line-info -m64 -extended-lambda --extended-lambda -expt-extended-lambda " +
		"--expt-extended-lambda -Wno-deprecated-gpu-targets -Wall -Wextra -Wreorder -pg -src-in-ptx --source-in-ptx", false, noEffect},
}

// Parse applies the options of nvcc's that stand in words, and returns the
// other words in order. It stops at "--".
func (o *Options) Parse(words []string) (rest []string, err error) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "--" {
			return append(rest, words[i:]...), nil
		}
		f, value, joined := findFlag(word)
		if f == nil {
			// Every option of warpbook's own, but for -h, has two dashes.
			if len(word) > 1 && word[0] == '-' && word[1] != '-' && word != "-h" {
				return nil, unsupportedFlag(word)
			}
			rest = append(rest, word)
			continue
		}
		if f.hasValue && !joined {
			if i++; i == len(words) {
				return nil, fmt.Errorf("%s needs a value", word)
			}
			value = words[i]
			word += " " + value
		}
		if err := f.apply(o, value); err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
	}
	return rest, nil
}

func unsupportedFlag(word string) error {
	if word == "-o" || word == "-c" {
		return fmt.Errorf("leave out %s: no executable or object file is written", word)
	}
	name, _, _ := strings.Cut(word, "=")
	if near := spell.Nearest(name, FlagNames()); near != "" {
		return fmt.Errorf("%s is not among the options of nvcc's that are supported; did you mean %s?", word, near)
	}
	return fmt.Errorf("%s is not among the options of nvcc's that are supported", word)
}

// FlagNames lists the options that Parse knows, each by its usual name.
func FlagNames() []string {
	var names []string
	for _, f := range flags {
		names = append(names, strings.Fields(f.names)[0])
	}
	return append(names, "--use_fast_math", "-lineinfo")
}

func findFlag(word string) (found *flag, value string, joined bool) {
	name, value, joined := strings.Cut(word, "=")
	for i, f := range flags {
		if slices.Contains(strings.Fields(f.names), name) && (f.hasValue || !joined) {
			return &flags[i], value, joined
		}
	}
	for i, f := range flags {
		if f.hasValue && len(word) > 2 && slices.Contains(strings.Fields(f.names), word[:2]) {
			return &flags[i], word[2:], true
		}
	}
	return nil, "", false
}

// setArch also reads -gencode's "arch=compute_80,code=sm_80".
func (o *Options) setArch(value string) (err error) {
	value, _, _ = strings.Cut(strings.TrimPrefix(value, "arch="), ",")
	if value != "native" && !strings.HasPrefix(value, "all") {
		o.Device, err = devices.ForArch(strings.Replace(value, "compute_", "sm_", 1))
	}
	return err
}

func (o *Options) setMaxRegisters(value string) (err error) {
	if o.MaxRegisters, err = strconv.Atoi(value); err != nil || o.MaxRegisters < 0 {
		return errors.New("expected a number of registers")
	}
	return nil
}

func (o *Options) setPtxas(value string) error {
	for _, option := range strings.Fields(strings.ReplaceAll(value, ",", " ")) {
		name, argument, _ := strings.Cut(strings.TrimLeft(option, "-"), "=")
		switch name {
		case "v", "verbose", "warn-spills", "warn-on-spills", "warn-lmem-usage", "warn-on-local-memory-usage":
			o.Verbose = true
		case "O0", "O1", "O2", "O3":
			o.Restraint = int('3' - name[1])
		case "maxrregcount":
			if err := o.setMaxRegisters(argument); err != nil {
				return err
			}
		case "dlcm", "def-load-cache":
			if o.BypassL1 = argument == "cg"; !o.BypassL1 && argument != "ca" {
				return errors.New("expected -dlcm=ca or -dlcm=cg")
			}
		default:
			return fmt.Errorf("of ptxas's options, only -v, -O0 to -O3, -dlcm and -maxrregcount are supported, not %s", option)
		}
	}
	return nil
}

func (o *Options) setStandard(value string) error {
	o.CXX20 = value == "c++20"
	if !slices.Contains([]string{"c++03", "c++11", "c++14", "c++17", "c++20"}, value) {
		return errors.New("expected a standard such as c++17")
	}
	return nil
}
