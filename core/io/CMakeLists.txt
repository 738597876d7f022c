add_library(diptych_io INTERFACE)
