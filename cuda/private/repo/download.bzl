"""Downloads the manifests and archives of a pinned toolkit through Bazel's downloader.

Bazel prints the URLs that it downloads, so cudaconf strips their logins and returns them as HTTP headers.
"""

load(":generate.bzl", "SETTINGS_FILE")
load(":secrets.bzl", "secret_environment")
load(":templates.bzl", "write")

DOWNLOAD_ATTRIBUTES = {"secrets": attr.string_dict(doc = "The result of `secret_attributes`, for logins.")}

_NOT_DOWNLOADED = """error[archive-not-found]: No mirror served {file} with the sha256 {sha256}.
  Looked in:
    {places}
  Bazel's warnings above have each mirror's answer.
  Fix: After a 401 or 403, put your login in ~/.netrc; docs/teams.md#logins has the other ways. Otherwise repair the
  mirror, or name another in CUDA_REDIST_MIRRORS."""

def _auth_headers(repository_ctx, pins_dir, urls):
    # These files are not watched: a new cudaconf or password is no reason to unpack an archive again.
    command = [pins_dir.get_child("cudaconf"), "logins", "--settings", pins_dir.get_child(SETTINGS_FILE)]
    result = repository_ctx.execute(command + urls, environment = secret_environment(repository_ctx))
    if result.return_code:
        fail("\n\n" + result.stderr)
    return {url: {"pattern": header, "type": "pattern"} for url, header in json.decode(result.stdout).items()}

def download_manifest(repository_ctx, url, file, checksum):
    """Downloads a manifest that `cudaconf pins` asked for.

    Args:
      repository_ctx: The rule's context.
      url: The manifest's URL.
      file: Where to save the manifest. On failure the cause is written to FILE.failed, for cudaconf to report.
      checksum: A sha256, a Subresource Integrity value, or "".
    """
    result = repository_ctx.download(
        url,
        file,
        allow_fail = True,
        auth = _auth_headers(repository_ctx, repository_ctx.path("."), [url]),
        **{"integrity" if "-" in checksum else "sha256": checksum}
    )
    if not result.success:
        cause = "Bazel did not get it{}. Its warning above has the answer; without one, its own settings forbid it"
        write(repository_ctx, file + ".failed", cause.format(" with the checksum " + checksum if checksum else ""))

def download_group(repository_ctx, pins_dir, group):
    """Downloads a group of archives, and unpacks each into its own directory under archives/.

    Args:
      repository_ctx: The rule's context.
      pins_dir: The directory where `cudaconf pins` ran.
      group: The decoded GROUP.json that `cudaconf pins` wrote for this repository.
    """
    if "problem" in group:
        fail("\n\n" + group["problem"] + "\n")
    for archive in group.get("downloads", []):
        repository_ctx.report_progress("Downloading and unpacking " + archive["file"])
        download = repository_ctx.download_and_extract(
            archive["urls"],
            "archives/" + archive["directory"],
            archive["sha256"],
            archive["type"],
            archive["strip_prefix"],
            allow_fail = True,
            auth = _auth_headers(repository_ctx, pins_dir, archive["urls"]),
        )
        if not download.success:
            fail("\n\n" + _NOT_DOWNLOADED.format(places = "\n    ".join(archive["urls"]), **archive) + "\n")
