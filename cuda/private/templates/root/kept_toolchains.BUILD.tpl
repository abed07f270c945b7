# With keep_cc_toolchain there is no C++ toolchain to register.
