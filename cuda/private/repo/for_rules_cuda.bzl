"""Everything that the extension and WORKSPACE macros of compat/rules_cuda may load from cuda/private.

They run before any generated repository exists, so this file must not load from one.
"""

load("//cuda/private/util:labels.bzl", _repository_of = "repository_of")
load(":secrets.bzl", _url_may_hold_secret = "url_may_hold_secret")

repository_of = _repository_of
url_may_hold_secret = _url_may_hold_secret
