#include "core/io/dicom/attributes.h"

#include <gdcmDicts.h>
#include <gdcmGlobal.h>

#include "core/data/text.h"
#include "core/io/dicom/plane.h"

namespace diptych::detail::dicom {

std::vector<Tag> attributesOf(const std::filesystem::path& file) {
  const FileBody body(file);
  const DataSet top = body.parse();
  const gdcm::Dict& dictionary = gdcm::Global::GetInstance().GetDicts().GetPublicDict();
  std::vector<Tag> tags;
  for (auto entry = dictionary.Begin(); entry != dictionary.End(); ++entry) {
    const gdcm::VR type = entry->second.GetVR() == gdcm::VR::US_SS ? gdcm::VR(gdcm::VR::US) : entry->second.GetVR();
    const Field field{entry->first.GetElementTag(), gdcm::VR::GetVRString(type)};
    if (!top.has(field)) continue;
    if (type & (gdcm::VR::US | gdcm::VR::SS | gdcm::VR::UL | gdcm::VR::SL | gdcm::VR::FL | gdcm::VR::FD) &&
        !type.IsDual()) {
      std::vector<std::string> words;
      for (const double number : top.numbers(field)) words.push_back(toText(number, 7));
      tags.push_back({entry->second.GetName(), join(words, "\\")});
    } else if (gdcm::VR::IsASCII(type)) {
      const std::string text = readableText(top.text(field), top);
      tags.push_back({entry->second.GetName(), type == gdcm::VR::UI ? nameOfUid(text) : text});
    }
  }
  return tags;
}

}  // namespace diptych::detail::dicom
