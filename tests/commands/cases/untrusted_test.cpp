#include <gdal.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/data/text.h"
#include "core/io/terrain/gdal.h"
#include "tests/commands/support/program.h"
#include "tests/io/support/packed.h"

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
    Result result = run(words + " --device cpu",
                        {"GDAL_HTTP_TIMEOUT=1", "GDAL_VRT_ENABLE_PYTHON=YES", "OGR_SQLITE_ALLOW_EXTERNAL_ACCESS=YES",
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

TEST_F(Untrusted, NoDriverFetchesWhatItsFileNames) {
  const Raster heights{.width = 2, .height = 2}, grey{.type = GDT_Byte}, colours{.bands = 3, .type = GDT_Byte};
  const std::vector<std::tuple<std::string, std::string, Raster>> files{
      {"HFA", "a.img", heights},   {"EHdr", "b.bil", heights},  {"ENVI", "c.dat", heights}, {"XYZ", "d.xyz", heights},
      {"GPKG", "e.gpkg", heights}, {"SAGA", "f.sdat", heights}, {"GSAG", "g.grd", heights}, {"GSBG", "h.grd", heights},
      {"GS7BG", "i.grd", heights}, {"WEBP", "j.webp", colours}, {"GIF", "k.gif", grey},     {"PNG", "l.png", grey},
      {"JPEG", "m.jpg", grey},     {"AIG", "n/hdr.adf", {}}};
  for (const auto& [driver, name, raster] : files) {
    driver == "AIG" ? writeArcInfoGrid(folder / "n", {1, 2, 3, 4}) : writeRaster(folder / name, raster, {}, driver);
    const std::string notes = "<PAMDataset><SRS>" + url +
                              R"(</SRS><Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/)" + url +
                              "</MDI></Metadata></PAMDataset>";
    writeFile(folder / (driver == "AIG" ? "n.aux.xml" : name + ".aux.xml"), notes);
    writeFile(folder / (name + ".msk"), vrtOver("/vsicurl/" + url));
    writeFile(folder / (name + ".ovr"), vrtOver("/vsicurl/" + url));
    writeFile(std::filesystem::path(folder / name).replace_extension(".prj"), url);
    EXPECT_THAT(runOffline("info " + name).status, testing::AnyOf(0, 1)) << driver;
    writeFile(folder / "remote.vrt", vrtOver("/vsicurl/" + url + "/" + name));
    EXPECT_THAT(runOffline("info remote.vrt"), failsWith(1, "remote.vrt")) << driver;
  }
  writeZip(folder / "a.zip", {{"a.tif", vrtOver("/vsicurl/" + url)}});
  writeGzip(folder / "a.tif.gz", vrtOver("/vsicurl/" + url));
  for (const std::string name : {"a.zip", "a.tif.gz"}) EXPECT_THAT(runOffline("info " + name), failsWith(1, name));
}

TEST_F(Untrusted, MicroscopyNamesNoRemotePart) {
  const std::string remote = "/vsicurl/" + url;
  writeFile(folder / "a.companion.ome",
            "<OME><Image><Pixels><TiffData><UUID FileName='" + remote + "'/></TiffData></Pixels></Image></OME>");
  EXPECT_THAT(runOffline("info a.companion.ome"), failsWith(1, "not beside it"));

  // Kerchunk's references make an array of chunks that lie anywhere.
  std::filesystem::create_directory(folder / "a.zarr");
  writeFile(folder / "a.zarr/.zgroup", R"({"zarr_format": 2})");
  writeFile(folder / "a.zarr/.zattrs", R"({"multiscales": [{"axes": ["y", "x"], "datasets": [{"path": "0.json"}]}]})");
  writeFile(folder / "a.zarr/0.json",
            R"({".zgroup": {"zarr_format": 2}, "a/.zarray": {"zarr_format": 2, "dtype": "|u1", "order": "C",
      "compressor": null, "filters": null, "fill_value": 0, "chunks": [1, 1], "shape": [1, 1]}, "a/0.0": [")" +
                url + R"(", 0, 1]})");
  for (const char* name : {"a.zarr", "a.zarr/0.json"}) EXPECT_EQ(runOffline(std::string("info ") + name).status, 1);
}

TEST_F(Untrusted, AGeoPackageCannotRunSqlThatReachesOutside) {
  writeRaster(folder / "a.gpkg", {}, {}, "GPKG");
  writeFile(folder / "prelude.vrt",
            join(split(vrtOver("a.gpkg"), "<SourceBand>"),
                 R"(<OpenOptions><OOI key="PRELUDE_STATEMENTS">VACUUM INTO 'ran'</OOI></OpenOptions><SourceBand>)"));
  EXPECT_THAT(runOffline("info prelude.vrt"), failsWith(1, "is not run"));

  for (const std::string& call :
       {"gdal_get_pixel_value('/vsicurl/" + url + "', 1, 'pixel', 0, 0)", std::string("load_extension('./ran')")}) {
    writeRaster(folder / "a.gpkg", {}, {}, "GPKG");
    {
      const GdalDataset package(GDALOpenEx((folder / "a.gpkg").c_str(), GDAL_OF_UPDATE, nullptr, nullptr, nullptr));
      for (const std::string& sql : {std::string("ALTER TABLE gpkg_tile_matrix_set RENAME TO kept"),
                                     "CREATE VIEW gpkg_tile_matrix_set AS SELECT * FROM kept WHERE " + call})
        GDALDatasetExecuteSQL(package.get(), sql.c_str(), nullptr, nullptr);
    }
    EXPECT_THAT(runOffline("info a.gpkg"), failsWith(1, "a.gpkg")) << call;
  }
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.gpkg", "prelude.vrt"));
}

TEST_F(Untrusted, NoFileOfPolygonsFetchesWhatItNames) {
  const std::string square = R"("features": [{"type": "Feature", "properties": {}, "geometry":
      {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}}])";
  for (const std::string& crs :
       {R"("link", "properties": {"type": "proj4", "href": ")" + url, R"("url", "properties": {"url": ")" + url,
        R"("name", "properties": {"name": ")" + url, R"("name", "properties": {"name": "/vsicurl/)" + url}) {
    writeFile(folder / "a.geojson",
              join({R"({"type": "FeatureCollection", "crs": {"type": )", crs, "\"}}, ", square, "}"}, ""));
    EXPECT_THAT(runOffline("info a.geojson"), failsWith(1, "CRS")) << crs;
  }
  writeFile(folder / "a.geojson", R"({"type": "FeatureCollection", "links": [{"rel": "next", "href": ")" + url +
                                      R"("}], "exceededTransferLimit": true, )" + square + "}");
  ASSERT_THAT(runOffline("apply a.geojson -o b.shp"), succeeds());
  writeFile(folder / "b.prj", url);
  EXPECT_THAT(runOffline("info b.shp"), failsWith(1, "CRS"));

  const std::string redirection = "<OGRVRTDataSource><OGRVRTLayer name='a'><SrcDataSource>" + url +
                                  "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>";
  for (const std::string name : {"c.geojson", "c.shp", "c.gpkg"}) {
    for (const std::string& text : {url, "GeoJSON:" + url, redirection, vrtOver(url)}) {
      writeFile(folder / name, text);
      EXPECT_THAT(runOffline("info " + name), failsWith(1, name)) << text;
    }
  }
  writeFile(folder / "remote.vrt", vrtOver("GeoJSON:" + url));
  EXPECT_THAT(runOffline("info remote.vrt"), failsWith(1, "remote.vrt"));
}

TEST_F(Untrusted, AGeoPackagesPolygonsCannotRunSqlThatReachesOutside) {
  writeRaster(folder / "a.tif", {});
  for (const std::string& call :
       {"gdal_get_pixel_value('/vsicurl/" + url + "', 1, 'pixel', 0, 0)", std::string("load_extension('./ran')"),
        "ogr_geocode('a', 'geometry', 'QUERY_TEMPLATE=" + url + "?q=%s', 'CACHE_FILE=ran.csv')"}) {
    ASSERT_THAT(run("apply a.tif threshold low=-1 -o a.gpkg --overwrite"), succeeds());
    {
      const GdalDataset package(GDALOpenEx((folder / "a.gpkg").c_str(), GDAL_OF_UPDATE, nullptr, nullptr, nullptr));
      for (const std::string& sql : {"CREATE VIEW shown AS SELECT * FROM labels WHERE " + call,
                                     std::string("UPDATE gpkg_contents SET table_name = 'shown'"),
                                     std::string("UPDATE gpkg_geometry_columns SET table_name = 'shown'")})
        GDALDatasetExecuteSQL(package.get(), sql.c_str(), nullptr, nullptr);
    }
    EXPECT_THAT(runOffline("info a.gpkg"), failsWith(1, "a.gpkg")) << call;
  }
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.gpkg", "a.tif"));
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
