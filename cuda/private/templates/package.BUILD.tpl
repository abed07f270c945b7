load("%{macro_file}", "%{macro}")
load("//private:repository.bzl", "REPOSITORY")
load("//private:toolkit.bzl", "TOOLKIT")

package(default_visibility = ["//visibility:public"])

%{macro}(REPOSITORY, TOOLKIT)
