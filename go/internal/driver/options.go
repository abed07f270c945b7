package driver

import (
	"slices"
	"strings"
)

// option is a flag with its value, or an input file.
type option struct {
	// name is empty for an input.
	name, value string
	raw         []string
}

func (o option) String() string { return strings.Join(o.raw, " ") }

// joinable flags take their value in the same word or in the next.
var joinable = strings.Fields("-isystem -iquote -idirafter -isysroot -iprefix -imacros -include -MF -MT -MQ -I -D -U -L -l -B -x -o")

// separate flags take their value in the next word, or after "=".
var separate = strings.Fields(`-Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm --param -target --sysroot -z -u -T -framework -install_name
	-include-pch -iwithprefix -Xarch_host -Xarch_device -nvcc_options -Xcuda-fatbinary -Xcuda-ptxas --cuda-gpu-arch --offload-arch
	--cuda-include-ptx --no-cuda-include-ptx --no-cuda-gpu-arch`)

// notJoined flags only begin like joinable ones.
var notJoined = strings.Fields("-object -opt-info -optf -objtemp")

// split groups a gcc-style command line into options.
func split(args []string) []option {
	var options []option
	for i := 0; i < len(args); i++ {
		arg := args[i]
		o := option{name: arg, raw: args[i : i+1]}
		name, value, hasValue := strings.Cut(arg, "=")
		known := lookUpNvcc(name)
		wantsNext := false
		switch {
		case !strings.HasPrefix(arg, "-") || arg == "-":
			o.name, o.value = "", arg
		case known != nil || slices.Contains(separate, name) || strings.HasPrefix(arg, ownPrefix):
			o.name, o.value = name, value
			wantsNext = !hasValue && (slices.Contains(separate, name) || known != nil && known.takesValue)
		case !slices.Contains(notJoined, name):
			if j := slices.IndexFunc(joinable, func(flag string) bool { return strings.HasPrefix(arg, flag) }); j >= 0 {
				o.name, o.value = joinable[j], arg[len(joinable[j]):]
				wantsNext = o.value == ""
			}
		}
		if wantsNext && i+1 < len(args) {
			o.value, o.raw = args[i+1], args[i:i+2]
			i++
		}
		options = append(options, o)
	}
	return options
}

func flatten(options []option) []string {
	var args []string
	for _, o := range options {
		args = append(args, o.raw...)
	}
	return args
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
