setenv("INTEL_VERSION", myModuleVersion())
