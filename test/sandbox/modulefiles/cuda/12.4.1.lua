setenv("CUDA_VERSION", myModuleVersion())
