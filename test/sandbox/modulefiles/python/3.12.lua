setenv("PYTHON_VERSION", myModuleVersion())
