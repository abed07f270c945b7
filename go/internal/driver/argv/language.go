// This file finds the gcc flags that change what a source means, on which host and device code must agree.

package argv

import (
	"slices"
	"strings"
)

// hostOnlyFlags is a group of gcc flags that change a source's types or constants, and that nvcc cannot apply to
// device code.
type hostOnlyFlags struct {
	// flags switch the behaviour on, and undoneBy switch it off. A flag that ends in "=" matches any value.
	flags, undoneBy string
	// changes names what the flags affect, for the error message.
	changes string
}

const layoutOfTypes = "how types are laid out"

var hostOnlyFlagGroups = []hostOnlyFlags{
	{"-fshort-wchar -fwchar-type=", "-fno-short-wchar", layoutOfTypes},
	{"-fshort-enums", "-fno-short-enums", layoutOfTypes},
	{"-fpack-struct", "-fno-pack-struct", layoutOfTypes},
	{"-fpack-struct=", "", layoutOfTypes},
	{"-mms-bitfields", "-mno-ms-bitfields", layoutOfTypes},
	{"-m16 -m32 -mx32", "-m64", layoutOfTypes},
	{"-mabi=ilp32", "-mabi=lp64", layoutOfTypes},
	{"-mbig-endian", "-mlittle-endian", layoutOfTypes},
	{"-mlong-double-64", "-mlong-double-80 -mlong-double-128", layoutOfTypes},
	{"-funsigned-bitfields", "-fsigned-bitfields", "the values of bit-fields"},
	{"-fsingle-precision-constant", "-fno-single-precision-constant", "the types of constants"},
	{"-fexec-charset=", "-fexec-charset=utf8", "the bytes of strings"},
	{"-finput-charset=", "-finput-charset=utf8", "the bytes of strings"},
	{"-fwide-exec-charset=", "-fwide-exec-charset=utf32le", "the bytes of strings"},
}

// isAmong reports whether the option is in a blank-separated list. Character sets match in any spelling.
func (o Option) isAmong(flags string) bool {
	name := o.Name
	if flag, charset, ok := strings.Cut(name, "-charset="); ok {
		name = flag + "-charset=" + strings.ToLower(strings.ReplaceAll(charset, "-", ""))
	}
	return slices.ContainsFunc(strings.Fields(flags), func(flag string) bool {
		return name == flag || strings.HasSuffix(flag, "=") && strings.HasPrefix(name, flag)
	})
}

// lastUnlessUndone returns the last option that is in flags, unless a later option is in undoneBy.
func lastUnlessUndone(options []Option, flags, undoneBy string) (Option, bool) {
	for _, option := range slices.Backward(options) {
		if option.isAmong(undoneBy) {
			break
		}
		if option.isAmong(flags) {
			return option, true
		}
	}
	return Option{}, false
}

// HostDeviceMismatch returns an option under which the host compiler and nvcc would read a source differently, and what
// the option changes. changes is empty if there is no such option.
func HostDeviceMismatch(options []Option) (option Option, changes string) {
	for _, meaning := range hostOnlyFlagGroups {
		if option, ok := lastUnlessUndone(options, meaning.flags, meaning.undoneBy); ok {
			return option, meaning.changes
		}
	}
	return Option{}, ""
}

// IgnoredByClang returns an option that changes gcc's results, and that clang accepts but ignores.
func IgnoredByClang(options []Option) (Option, bool) {
	if option, ok := lastUnlessUndone(options, "-funsigned-bitfields", "-fsigned-bitfields"); ok {
		return option, true
	}
	return lastUnlessUndone(options, "-fsingle-precision-constant", "-fno-single-precision-constant")
}

// cudafeOptions maps gcc's language flags to the equivalent options of cudafe++, nvcc's front end.
var cudafeOptions = map[string]string{
	"-funsigned-char": "--unsigned_chars", "-fsigned-char": "--signed_chars",
	"-fchar8_t": "--char8_t", "-fno-char8_t": "--no_char8_t",
}

// CudafeOption returns the value of -Xcudafe that gives device code the option's meaning, or "".
func (o Option) CudafeOption() string { return cudafeOptions[o.Name] }

// changesDialect reports whether the option changes the language dialect, which host and device code must share.
func (o Option) changesDialect() bool {
	concerns := func(meaning hostOnlyFlags) bool { return o.isAmong(meaning.flags + " " + meaning.undoneBy) }
	return o.Begins("-std=") || o.CudafeOption() != "" || slices.ContainsFunc(hostOnlyFlagGroups, concerns)
}
