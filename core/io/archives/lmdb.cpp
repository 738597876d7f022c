#include <lmdb.h>

#include <charconv>
#include <format>

#include "core/io/archives/archive.h"
#include "core/io/archives/datum.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// A key is any bytes, and a record's name is a path that stays within its folder. What would not do is written %XX.
std::string nameOfKey(std::string_view key) {
  std::string name;
  for (std::size_t i = 0; i < key.size(); ++i) {
    const auto byte = static_cast<unsigned char>(key[i]);
    const bool startsPart = name.empty() || name.back() == '/';
    const bool escaped = byte < ' ' || byte > '~' || byte == '%' || (startsPart && (byte == '.' || byte == '/')) ||
                         (byte == '/' && i + 1 == key.size());
    name += escaped ? std::format("%{:02X}", byte) : std::string(1, key[i]);
  }
  return name;
}

std::string keyOfName(std::string_view name) {
  std::string key;
  for (std::size_t i = 0; i < name.size(); ++i) {
    auto byte = static_cast<unsigned char>(name[i]);
    if (byte == '%' && i + 2 < name.size()) {
      std::from_chars(&name[i + 1], &name[i + 1] + 2, byte, 16);
      i += 2;
    }
    key += static_cast<char>(byte);
  }
  return key;
}

std::string_view viewOf(const MDB_val& value) { return {static_cast<const char*>(value.mv_data), value.mv_size}; }

class Lmdb final : public Archive {
 public:
  explicit Lmdb(fs::path path) : path_(std::move(path)) {
    MDB_env* environment = nullptr;
    check(mdb_env_create(&environment));
    environment_.reset(environment);
    // Without locks it opens in a read-only folder too.
    check(mdb_env_open(environment, path_.c_str(), MDB_RDONLY | MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS, 0));
    MDB_envinfo extent{};
    MDB_stat pages{};
    check(mdb_env_info(environment, &extent));
    check(mdb_env_stat(environment, &pages));
    File(path_).requireSize((extent.me_last_pgno + 1.) * pages.ms_psize);
    check(mdb_dbi_open(begin().get(), nullptr, 0, &table_));
  }

  std::vector<Entry> entries(Warnings& warnings) const override {
    const Transaction transaction = begin();
    MDB_cursor* opened = nullptr;
    check(mdb_cursor_open(transaction.get(), table_, &opened));
    const std::unique_ptr<MDB_cursor, void (*)(MDB_cursor*)> cursor(opened, mdb_cursor_close);
    std::vector<Entry> found;
    MDB_val key{}, value{};
    for (int status = 0; (status = mdb_cursor_get(opened, &key, &value, MDB_NEXT)) != MDB_NOTFOUND;) {
      check(status);
      found.push_back({nameOfKey(viewOf(key))});
    }
    if (found.empty()) return found;
    if (const Datum first = datumOf(found.front().name); !first.isEncoded && first.channels == 3) {
      warnings.add({path_,
                    "holds raw pictures, which do not say whether they are RGB or, as Caffe's tools write them, BGR.",
                    {"They are taken as RGB; for BGR, begin the steps with channels pick=2,1,0."}});
    }
    return found;
  }

  bool holds(const std::string& record) const override { return valueOf(record).has_value(); }

  Dataset open(const std::string& record, const std::string& name, const OpenOptions& options) const override {
    return datasetOf(datumOf(record), name, options);
  }

  std::optional<std::int64_t> classOf(const std::string& record) const override {
    return datumOf(record).label.value_or(0);
  }

 private:
  using Transaction = std::unique_ptr<MDB_txn, void (*)(MDB_txn*)>;

  void check(int status) const {
    if (status != MDB_SUCCESS)
      throw fileError(path_, std::string("cannot be read as an LMDB: ") + mdb_strerror(status) + ".");
  }

  Transaction begin() const {
    MDB_txn* transaction = nullptr;
    check(mdb_txn_begin(environment_.get(), nullptr, MDB_RDONLY, &transaction));
    return {transaction, mdb_txn_abort};
  }

  /// It lies in the mapped file, which nothing may write to meanwhile.
  std::optional<std::string_view> valueOf(const std::string& record) const {
    std::string bytes = keyOfName(record);
    MDB_val key{bytes.size(), bytes.data()}, value{};
    const int status = mdb_get(begin().get(), table_, &key, &value);
    if (status == MDB_NOTFOUND || status == MDB_BAD_VALSIZE) return std::nullopt;
    check(status);
    return viewOf(value);
  }

  Datum datumOf(const std::string& record) const {
    return parseDatum(valueOf(record).value_or(""),
                      (path_.filename() == "data.mdb" ? path_.parent_path() : path_) / record);
  }

  fs::path path_;
  std::unique_ptr<MDB_env, void (*)(MDB_env*)> environment_{nullptr, mdb_env_close};
  MDB_dbi table_ = 0;
};

}  // namespace

std::shared_ptr<const Archive> openLmdb(const fs::path& file) { return std::make_shared<Lmdb>(file); }

}  // namespace diptych::detail
