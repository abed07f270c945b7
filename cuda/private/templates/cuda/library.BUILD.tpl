load("%{cuda}//private:component.bzl", "cuda_component")

package(default_visibility = ["//visibility:public"])

%{component_targets}%{file_groups}
