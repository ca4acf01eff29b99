# What `cmake --install` gives a C++ user.
include(GNUInstallDirs)
install(TARGETS etalonic)
install(DIRECTORY cpp/include/ TYPE INCLUDE)
