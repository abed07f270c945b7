"""Translates rules_cuda's tags and WORKSPACE macros into the attributes of cuda_configure."""

load("@cuda_configure//cuda/private/repo:for_rules_cuda.bzl", "url_may_hold_secret")

# An attribute without a stated default is empty by default.
_DOWNLOAD_ATTRS = {
    "integrity": attr.string(doc = "The file's checksum as Subresource Integrity, in place of `sha256`."),
    "sha256": attr.string(doc = "The file's SHA-256 in hexadecimal. A component needs this or `integrity`."),
    "url": attr.string(doc = "One more URL, which comes after `urls`."),
    "urls": attr.string_list(doc = "The file's URLs, without logins. A component uses only the first."),
    "version": attr.string(doc = "A version, such as \"12.9.1\". A manifest without URLs is NVIDIA's of this version."),
}

COMPONENT_ATTRS = dict(
    _DOWNLOAD_ATTRS,
    component_name = attr.string(doc = "Has no effect: the key in components_mapping names the component."),
    descriptive_name = attr.string(doc = "Has no effect."),
    strip_prefix = attr.string(doc = "A directory to strip from the paths in the archive. Defaults to none."),
)

REDIST_JSON_ATTRS = dict(
    _DOWNLOAD_ATTRS,
    components = attr.string_list(doc = "Has no effect: each component is downloaded when a target uses it."),
    platforms = attr.string_list(doc = "Has no effect: the build's platform chooses the archives."),
)

TOOLKIT_ATTRS = {
    "components_mapping": attr.string_dict(doc = "The repository of each component, as in {\"nvcc\": \"@my_nvcc\"}."),
    "nvcc_version": attr.string(doc = "Has no effect, since nvcc reports its own version."),
    "toolkit_path": attr.string(doc = "An installed toolkit's directory. If unset, one is pinned or searched for."),
    "version": attr.string(doc = "The CUDA release, such as \"12.9\". Required if the toolkit is made of components."),
}

_LIBRARIES = "cublas cufft cufile curand cusolver cusparse npp nvfatbin nvjitlink nvjpeg nvptxcompiler nvvm".split(" ")

_BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

def _refuse(problem, fix):
    fail("\n\nerror[bad-setting]: {}\n  Fix: {}\n".format(problem, fix))

def _urls(download):
    urls = list(download.urls) + ([download.url] if download.url else [])
    if any([url_may_hold_secret(url) for url in urls]):
        # The translated settings are written to a file, so they must hold no secret.
        _refuse(
            "A URL of {} has a login, a token, or an @ or = that may be part of one.".format(download.name),
            "Put the login in ~/.netrc or in CUDA_REDIST_MIRRORS. In a path, write %40 for @ and %3D for =.",
        )
    return urls

def _given_checksum(download):
    if download.sha256 and download.integrity:
        _refuse("{} has both a sha256 and an integrity.".format(download.name), "Keep one, as Bazel requires.")
    return download.sha256.strip().lower() or download.integrity.strip()

def _sha256(component):
    checksum = _given_checksum(component)
    if component.sha256:
        return checksum
    digits = checksum[len("sha256-"):].rstrip("=")
    if not checksum.startswith("sha256-") or len(digits) != 43 or digits.strip(_BASE64):
        _refuse("The component {} has no sha256.".format(component.name), "Give it a sha256, or an integrity of one.")
    number = 0
    for digit in digits.elems():
        number = number * 64 + _BASE64.find(digit)
    return ("0" * 64 + "%x" % (number >> 2))[-64:]  # 43 base64 digits hold 258 bits, two more than the checksum.

def _package_name(component):
    if component == "nvml":
        return "cuda_nvml_dev"
    return ("lib" if component in _LIBRARIES else "cuda_") + component

def _bare_name(repository):
    return repository.lstrip("@").partition("//")[0]

def _lock(toolkit, components):
    """Returns the text of a lock file. A component names no platform, so its archive is listed for all of them."""
    if not toolkit.version:
        _refuse("The toolkit has a components_mapping, and no version.", "Add one such as version = \"12.9\".")
    packages = {}
    for name, repository in toolkit.components_mapping.items():
        component = components.get(_bare_name(repository))
        if not component or not _urls(component):
            _refuse("components_mapping names {}, which is no component with a URL.".format(repository), "Declare it.")
        archive = dict(url = _urls(component)[0], sha256 = _sha256(component), strip_prefix = component.strip_prefix)
        archives = {"linux-" + cpu: archive for cpu in ["aarch64", "sbsa", "x86_64"]}
        packages[_package_name(name)] = dict(version = component.version, archives = archives)
    return json.encode(dict(format = 2, cuda_version = toolkit.version, packages = packages))

def _mirror(url):
    mirror, is_beside_archives, _ = url.rpartition("/cuda/redist/")
    if not is_beside_archives:
        _refuse("The manifest {} is not in a directory cuda/redist.".format(url), "Lay out the mirror as NVIDIA's is.")
    return mirror

def _release(manifest):
    """Returns a manifest's release, from the file name in its URLs or else from its `version`."""
    names = depset([url.partition("?")[0].rpartition("/")[2] for url in _urls(manifest)]).to_list()
    if not names and not manifest.version:
        _refuse("The redist_json {} has no version.".format(manifest.name), "Add the one in its manifest's name.")
    if not names:
        return manifest.version
    if len(names) > 1 or not names[0].startswith("redistrib_") or not names[0].endswith(".json"):
        _refuse("The URLs of {} end in {}.".format(manifest.name, ", ".join(names)), "Name one redistrib_VERSION.json.")
    return names[0][len("redistrib_"):-len(".json")]

def _release_parts(manifest):
    return [int(part) for part in _release(manifest).split(".") if part.isdigit()]

def _pin(manifests):
    checksums = {}
    for manifest in manifests:
        checksum = _given_checksum(manifest)
        if checksum and checksums.setdefault(_release(manifest), checksum) != checksum:
            _refuse("Two redist_json give {} different checksums.".format(_release(manifest)), "Keep one.")
    newest = sorted(manifests, key = _release_parts)[-1]
    return dict(
        hermetic_cuda_version = _release(newest),
        manifest_checksums = checksums,
        mirrors = [_mirror(url) for url in _urls(newest)],
    )

def _maps_components(toolkit, components):
    """Returns whether the toolkit is made of declared components, rather than of a manifest's archives."""
    return any([_bare_name(repository) in components for repository in (toolkit.components_mapping or {}).values()])

def translate(toolkit, manifests, components):
    """Returns the settings of cuda_configure for a toolkit that was declared in rules_cuda's way.

    Args:
      toolkit: A tag or struct with TOOLKIT_ATTRS, or None.
      manifests: A list of tags or structs with a name and REDIST_JSON_ATTRS.
      components: Tags or structs with COMPONENT_ATTRS, by name.

    Returns:
      A struct of `attributes`, and `lock`, which is the text of a lock file or empty.
    """
    attributes, lock = {"enabled": True, "if_installed": True, "keep_cc_toolchain": True}, ""
    if toolkit and toolkit.toolkit_path.strip():
        attributes["toolkit_path"] = [toolkit.toolkit_path]
    elif toolkit and manifests and not _maps_components(toolkit, components):
        attributes.update(_pin(manifests))
    elif toolkit and toolkit.components_mapping:
        lock = _lock(toolkit, components)
    return struct(attributes = attributes, lock = lock)
