package argv

import (
	"slices"
	"strings"
)

// hostOnlyMeaning is a choice of gcc's that changes the types or the constants of a source, and that nvcc's front
// end cannot follow.
type hostOnlyMeaning struct {
	// flags make the choice, and undoneBy go back on it. One that ends in "=" stands for any value.
	flags, undoneBy string
	changes         string
}

const layoutOfTypes = "how types are laid out"

var hostOnlyMeanings = []hostOnlyMeaning{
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

func (o Option) isAmong(flags string) bool {
	name := o.Name
	if flag, charset, ok := strings.Cut(name, "-charset="); ok {
		name = flag + "-charset=" + strings.ToLower(strings.ReplaceAll(charset, "-", ""))
	}
	return slices.ContainsFunc(strings.Fields(flags), func(flag string) bool {
		return name == flag || strings.HasSuffix(flag, "=") && strings.HasPrefix(name, flag)
	})
}

// lastUnlessUndone returns the last of the options that is among some flags, unless one of undoneBy follows it.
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

// HostDeviceMismatch returns an option that would give a source one meaning on the host and another in nvcc's device code,
// and what it changes. That is empty if there is none.
func HostDeviceMismatch(options []Option) (option Option, changes string) {
	for _, meaning := range hostOnlyMeanings {
		if option, ok := lastUnlessUndone(options, meaning.flags, meaning.undoneBy); ok {
			return option, meaning.changes
		}
	}
	return Option{}, ""
}

// IgnoredByClang returns an option by which gcc computes other values, and which clang accepts and ignores.
func IgnoredByClang(options []Option) (Option, bool) {
	if option, ok := lastUnlessUndone(options, "-funsigned-bitfields", "-fsigned-bitfields"); ok {
		return option, true
	}
	return lastUnlessUndone(options, "-fsingle-precision-constant", "-fno-single-precision-constant")
}

// ofFrontEnd has the options of nvcc's front end for those choices of gcc's that it can follow.
var ofFrontEnd = map[string]string{
	"-funsigned-char": "--unsigned_chars", "-fsigned-char": "--signed_chars",
	"-fchar8_t": "--char8_t", "-fno-char8_t": "--no_char8_t",
}

// CudafeOption returns the value of -Xcudafe that gives device code the option's meaning, or "".
func (o Option) CudafeOption() string { return ofFrontEnd[o.Name] }

// mustAgree reports whether the option chooses a language, which host and device code have to share.
func (o Option) mustAgree() bool {
	concerns := func(meaning hostOnlyMeaning) bool { return o.isAmong(meaning.flags + " " + meaning.undoneBy) }
	return o.Begins("-std=") || o.CudafeOption() != "" || slices.ContainsFunc(hostOnlyMeanings, concerns)
}
