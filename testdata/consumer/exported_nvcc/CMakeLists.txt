cmake_minimum_required(VERSION 3.25)
project(program CUDA)
add_executable(program kernel.cu)
