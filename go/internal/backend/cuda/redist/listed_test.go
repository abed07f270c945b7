package redist

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

const wheel = "https://example.invalid/nvidia_nccl_cu12-2.29.7.whl"

var otherChecksum = strings.Repeat("b", 64)

var withNccl = cudaAlone + archives("nccl 2.29.7 "+wheel+" SUM")

// archives returns the setting CUDA_REDIST_ARCHIVES in the form that settingsOf reads. SUM stands for a checksum.
func archives(entries ...string) string {
	spelling := strings.NewReplacer(" ", "|", "SUM", someChecksum)
	return " CUDA_REDIST_ARCHIVES=" + spelling.Replace(strings.Join(entries, ","))
}

func TestAnArchiveIsReadAsPeopleWriteIt(t *testing.T) {
	want := mustLock(t, withNccl)
	for _, entry := range []string{
		"NCCL  v2.29.7 '" + wheel + "' sha256:" + strings.ToUpper(someChecksum),
		"nccl " + wheel + "#sha256=SUM 2.29.7",
		`"nccl 2.29.7 cu12 x86_64 SUM ` + wheel + `"`,
		"nccl 2.29.7 cuda13 https://example.invalid/other.whl SUM; nccl 2.29.7 CUDA12 " + wheel + " SUM,",
	} {
		fixture.Equal(t, "the lock of "+entry, mustLock(t, cudaAlone+archives(entry)), want)
	}
}

func TestAnArchiveThatCannotBeReadIsExplained(t *testing.T) {
	for entry, want := range map[string]string{
		"cublas 12 " + wheel + " SUM":                           `"cublas" is not one of cudnn, nccl,`,
		"nccl " + wheel + " SUM":                                "it has no version",
		"nccl 2 SUM":                                            "it has no URL",
		"nccl 2 " + wheel:                                       "it has no sha256",
		"nccl 2 " + wheel + " abc123":                           `"abc123" is not a version, URL`,
		"nccl 2 3 " + wheel + " SUM":                            `"3" is its second version`,
		"nccl 2 https://example.invalid/a.deb SUM":              `"a.deb" does not end in one of`,
		"nccl 2 " + wheel + "#md5=abc SUM":                      "has something other than sha256=",
		"nccl 2 " + wheel + "#sha256=SUM " + otherChecksum:      "has a different sha256",
		"nccl 2 " + otherChecksum + " " + wheel + "#SHA256=SUM": "has a different sha256",
		"nccl 2 ftp://example.invalid/a.zip SUM":                "is not an http, https or file URL",
		"nccl 2 " + wheel + " SUM, nccl 3 " + wheel + " SUM":    "Choose one with HERMETIC_NCCL_VERSION",
	} {
		_, problem := lockFrom(t, cudaAlone+archives(entry), published)
		fixture.Fails(t, entry, problem, "error[bad-setting]: CUDA_REDIST_ARCHIVES has", want)
	}
}

func TestNoMessageAboutAnArchiveShowsItsPassword(t *testing.T) {
	const address = "https://me:secret@example.invalid/a.zip"
	for _, entry := range []string{
		address + " nccl 2 SUM",
		"ncl 2 " + address + " SUM",
		"nccl two " + address + " SUM",
		"nccl 2 " + wheel + " " + address + " SUM",
		"nccl 2 " + address + "#secret SUM",
		"nccl 2 htps://secret@example.invalid/a.zip SUM",
		"nccl 2 me:secret@example.invalid/a.zip SUM",
		"nccl 2 https://example.invalid/a.deb?token=secret SUM",
		"nccl 2 https://example.invalid/a.zip?token=a,secret SUM",
		"nccl 2 https://me:12/secret@example.invalid/a.zip SUM",
	} {
		_, problem := lockFrom(t, cudaAlone+archives(entry), published)
		fixture.Fails(t, entry, problem, "has the entry number 1")
		fixture.Lacks(t, entry, problem.Error(), "secret")
	}
}

func TestTheVersionAndThePlatformChooseAmongArchives(t *testing.T) {
	lock := mustLock(t, withCudnn+" HERMETIC_TENSORRT_VERSION=10.9"+archives(
		"tensorrt 10.8.0 https://example.invalid/old.tar.gz SUM",
		"tensorrt 10.9.0 https://example.invalid/libs.whl SUM",
		"tensorrt 10.9.0 https://example.invalid/headers.tgz?raw=1 SUM",
		"tensorrt 10.9.0 sbsa https://example.invalid/arm.tar.zst SUM",
		"cudnn 9.1.0 https://example.invalid/cudnn.whl SUM"))
	groups := lock.Groups(settingsOf(t, "CUDA_REDIST_MIRRORS=file:///m"), X86, SBSA)
	for name, want := range map[string]string{
		"tensorrt": "tensorrt zip file:///m/tensorrt/redist/libs.whl https://example.invalid/libs.whl " +
			"tensorrt+ tgz file:///m/tensorrt/redist/headers.tgz https://example.invalid/headers.tgz?raw=1",
		"tensorrt" + CrossSuffix: "tensorrt tar.zst file:///m/tensorrt/redist/arm.tar.zst " +
			"https://example.invalid/arm.tar.zst",
		"cudnn": "cudnn zip file:///m/cudnn/redist/cudnn.whl https://example.invalid/cudnn.whl",
	} {
		var got []string
		for _, download := range groups[name].Downloads {
			got = append(append(got, download.Directory, download.Type), download.URLs...)
		}
		fixture.Equal(t, "the downloads of "+name, got, strings.Fields(want))
	}
}
