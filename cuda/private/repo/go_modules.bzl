"""Downloads the Go modules that cudaconf and cudacc import, when the two programs are compiled from source.

Bazel downloads them and Go never does, so that Bazel's downloader settings apply to every download of a build.
"""

load(":secrets.bzl", "url_may_hold_secret")

# The sha256 of each module's .mod and .zip file. A test compares this table with go.mod.
_MODULES = {
    "github.com/agnivade/levenshtein/@v/v1.2.1": [
        "906aeda3683a94012746e557441b778a4c35c9742565fb63979cbbeef1c252b8",
        "26bdb12f38a5ca1c45a666e8dea1c409189a383443fa14f4ff04f75af7022534",
    ],
    "github.com/bazelbuild/buildtools/@v/v0.0.0-20250930140053-2eb4fccefb52": [
        "85e60cfccacc5e14a84b15b4187fb2b23e8a1ad87207465c2587644330f500a1",
        "d5dc317dfd59e75cd43967bccdd29876ea46e841954ce663d320c0624eb1002f",
    ],
    "github.com/ianlancetaylor/demangle/@v/v0.0.0-20260724033716-83e58baca724": [
        "105d4d0c78c8205f85d53bc86b2bddc58430ce0f9dd37b72582bba7ff8de38bc",
        "fabdd52cd74a737632600aea516f473f4dd233bc8a6e7ac83ba6035999bf8d1a",
    ],
}

# keytool imports one certificate per run, so awk splits the bundle.
_NOT_DOWNLOADED = """

error[helper-not-built]: Bazel could not download the Go module {module} from the proxies in GOPROXY.
  Bazel's warnings above have each proxy's answer. If there are none, GOPROXY names no proxy or Bazel's downloader
  configuration blocks it.
  Fix: Pin a release archive, which needs no Go. Or fill Go's module cache, and build again:
    {download}
  Or, if a warning reports a TLS error, make Bazel's JVM trust your private certificate authority (PEM is its file):
    export PEM={certificates} JDK="$(bazel info java-home)" STORE="$HOME/.bazel-truststore"
    cat "$JDK/lib/security/cacerts" >"$STORE"
    awk -v add='"$JDK/bin/keytool" -importcert -noprompt -keystore "$STORE" -storepass changeit -alias ca' \\
      '/BEGIN CERT/ {{ run = add NR }} run {{ print | run }} /END CERT/ {{ close(run); run = "" }}' "$PEM"
    printf '\\nstartup "--host_jvm_args=-Djavax.net.ssl.trustStore%s"\\n' "=$STORE" Password=changeit >>~/.bazelrc
"""

def _shell_quote(path):
    return "'{}'".format(str(path).replace("'", "'\\''"))

def _not_downloaded(repository_ctx, module, go, source_root):
    environ = repository_ctx.os.environ

    # --repo_env may have moved the module cache, and the user's shell would not know.
    cache = ["{}={}".format(name, _shell_quote(environ[name])) for name in ["GOMODCACHE", "GOPATH"] if name in environ]
    return _NOT_DOWNLOADED.format(
        certificates = _shell_quote(environ.get("SSL_CERT_FILE") or "/etc/ssl/certs/ca-certificates.crt"),
        download = " ".join(["cd", _shell_quote(source_root), "&&"] + cache + [_shell_quote(go), "mod download"]),
        module = module,
    )

def _percent_decode(text):
    """Decodes a URL's escapes of printable ASCII characters."""
    pieces = text.split("%")
    for i, piece in enumerate(pieces[1:]):
        is_escape = len(piece) > 1 and piece[0] in "234567" and piece[1] in "0123456789abcdefABCDEF"
        pieces[i + 1] = json.decode('"\\u00{}"'.format(piece[:2])) + piece[2:] if is_escape else "%" + piece
    return "".join(pieces)

def _netrc_login(repository_ctx, host):
    """Reads .netrc without Bazel's read_netrc, which fails on an unknown word and prints it, even from a password."""
    environ = repository_ctx.os.environ
    file = repository_ctx.path(environ.get("NETRC") or environ.get("HOME", "") + "/.netrc")
    unwatched = {"watch": "no"} if hasattr(repository_ctx, "watch") else {}
    text = repository_ctx.read(file, **unwatched) if file.exists else ""
    lines = [line.replace("\t", " ") for line in text.splitlines() if not line.startswith("#")]
    words = [word for word in " ".join(lines).split(" ") if word]
    login, machine = {}, None
    for keyword, value in zip(words, words[1:]):
        if keyword in ["default", "machine"]:
            machine = value
        elif keyword in ["login", "password"] and machine == host:
            login[keyword] = value
    return login

def _parse_goproxy(repository_ctx, goproxy):
    """Returns {URL: login} for each proxy. Bazel prints the URLs that it downloads, so the login is taken out."""
    proxies = {}
    for proxy in [entry.strip() for entry in goproxy.replace("|", ",").split(",")]:
        if proxy in ["direct", "off"]:
            break
        scheme, _, rest = (proxy if "://" in proxy else "https://" + proxy).partition("://")
        userinfo, _, address = ("", "", rest) if scheme == "file" else rest.rpartition("@")
        url = scheme + "://" + address.rstrip("/")
        if scheme in ["file", "http", "https"] and address and not url_may_hold_secret(url):
            name, _, password = userinfo.partition(":")
            login = {"login": _percent_decode(name), "password": _percent_decode(password)}
            host = address.partition("/")[0].partition(":")[0]
            proxies[url] = login if userinfo else _netrc_login(repository_ctx, host)
    return proxies

def _download(repository_ctx, proxies, name, sha256, directory):
    urls = [proxy + "/" + name for proxy in proxies if sha256 or not proxy.startswith("http:")]
    auth = {proxy + "/" + name: dict(login, type = "basic") for proxy, login in proxies.items() if len(login) == 2}
    file = directory + "/" + name
    return bool(urls) and repository_ctx.download(urls, file, sha256, allow_fail = True, auth = auth).success

def download_modules(repository_ctx, go, source_root, goproxy, directory):
    """Downloads the modules into a directory that Go can use as a file:// proxy.

    Args:
      repository_ctx: The rule's context.
      go: The path of the go program, for the error message.
      source_root: The directory of go.mod, for the error message.
      goproxy: The user's GOPROXY.
      directory: A path in the repository.
    """
    proxies = _parse_goproxy(repository_ctx, goproxy)
    for module, checksums in _MODULES.items():
        for name, sha256 in zip([module + ".mod", module + ".zip"], checksums):
            # A proxy may pack the same files into a different zip, so try again without the checksum.
            # Go still checks the content against go.sum.
            if not (_download(repository_ctx, proxies, name, sha256, directory) or
                    _download(repository_ctx, proxies, name, "", directory)):
                fail(_not_downloaded(repository_ctx, name, go, source_root))
