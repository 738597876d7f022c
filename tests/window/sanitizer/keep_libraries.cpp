// Mesa is unloaded before LeakSanitizer looks, which would report what its globals held. So nothing is unloaded.
extern "C" int dlclose(void* /*library*/) { return 0; }
