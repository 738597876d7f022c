#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/data/text.h"
#include "tests/commands/support/program.h"

// A file cannot make the program use the network or run code, and its name and contents stay plain text.
namespace diptych::test {
namespace {

class Untrusted : public Program {
 protected:
  void SetUp() override {
    auto* name = reinterpret_cast<sockaddr*>(&address_);
    socklen_t size = sizeof address_;
    ASSERT_EQ(bind(listener_, name, size), 0);
    ASSERT_EQ(listen(listener_, 64), 0);
    getsockname(listener_, name, &size);
    url = "http://127.0.0.1:" + std::to_string(ntohs(address_.sin_port)) + "/a.tif";

    const int caller = socket(AF_INET, SOCK_STREAM, 0);
    ASSERT_EQ(connect(caller, name, size), 0);
    close(caller);
    ASSERT_TRUE(wasCalled());
  }
  ~Untrusted() override { close(listener_); }

  /// With the libraries' own settings at their most permissive.
  Result runOffline(const std::string& words) const {
    Result result = run(words + " --device cpu", {"GDAL_HTTP_TIMEOUT=1", "GDAL_VRT_ENABLE_PYTHON=YES",
                                                  "PROJ_NETWORK=ON", "PROJ_NETWORK_ENDPOINT=" + url});
    EXPECT_FALSE(wasCalled()) << words;
    return result;
  }

  std::string url;

 private:
  bool wasCalled() const {
    const int call = accept(listener_, nullptr, nullptr);
    return call >= 0 && close(call) == 0;
  }

  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

TEST_F(Untrusted, AVrtCannotReadARemoteSource) {
  for (const std::string prefix : {"", "/vsicurl/", "/vsicurl?url=", "/vsicurl_streaming/", "/vsigzip//vsicurl/",
                                   "/vsisubfile/0_9,/vsicurl/", "vrt://", "GTIFF_DIR:1:/vsicurl/"}) {
    writeFile(folder / "remote.vrt", vrtOver(prefix + url));
    EXPECT_THAT(runOffline("info remote.vrt"), failsWith(1, "remote.vrt")) << prefix;
  }
}

TEST_F(Untrusted, NoOtherPlaceForANameIsFetched) {
  writeRaster(folder / "a.tif", {});
  writeFile(folder / "a.tif.aux.xml", "<PAMDataset><SRS>" + url +
                                          R"(</SRS><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/)" +
                                          url + "</MDI></Metadata></PAMDataset>");
  EXPECT_THAT(runOffline("info a.tif"), succeeds());
  EXPECT_THAT(runOffline("info a.tif --crs " + url), failsWith(2, "unknown CRS"));
  EXPECT_THAT(runOffline("info /vsicurl/" + url), failsWith(1, "does not exist"));
  writeFile(folder / "a.nhdr",
            "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\ndata file: " + url + "\n");
  EXPECT_THAT(runOffline("info a.nhdr"), failsWith(1, "a.nhdr"));
  writeFile(folder / "a.msot", "<!DOCTYPE P SYSTEM '" + url + "' [<!ENTITY n SYSTEM '" + url +
                                   "'>]><P><SAMPLING-FREQUENCY>&n;</SAMPLING-FREQUENCY></P>");
  EXPECT_THAT(runOffline("info a.msot"), failsWith(1, "no number in SAMPLING-FREQUENCY"));
}

TEST_F(Untrusted, AVrtCannotRunPython) {
  writeRaster(folder / "a.tif", {});
  writeFile(folder / "code.vrt", vrtOver("a.tif", R"(subClass="VRTDerivedRasterBand")",
                                         "<PixelFunctionType>f</PixelFunctionType>"
                                         "<PixelFunctionLanguage>Python</PixelFunctionLanguage>"
                                         "<PixelFunctionCode>def f(*a, **k): open('ran', 'w')</PixelFunctionCode>"));
  EXPECT_THAT(runOffline("info code.vrt"), failsWith(1, "disabled"));
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.tif", "code.vrt"));
}

TEST_F(Untrusted, ANameIsPlainTextInACellAndOnATerminal) {
  writeRaster(folder / "=1+1,\"x\".tif", {});
  EXPECT_THAT(run("stats =1+1,\"x\".tif").out, HasSubstr("\n\"'=1+1,\"\"x\"\".tif\",all,"));
  EXPECT_THAT(run("info \x1B[2J.tif"), failsWith(1, "'?[2J.tif'"));
}

}  // namespace
}  // namespace diptych::test
