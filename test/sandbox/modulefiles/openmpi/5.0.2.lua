setenv("OPENMPI_VERSION", myModuleVersion())
