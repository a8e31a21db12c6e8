setenv("GCC_VERSION", myModuleVersion())
