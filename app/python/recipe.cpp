#include "app/arguments/chains.h"
#include "app/python/binding.h"
#include "core/io/write.h"
#include "core/steps/json.h"
#include "core/steps/words.h"

namespace diptych::python {

void bindRecipe(nb::module_& module) {
  nb::class_<Recipe>(module, "Recipe")
      .def_static("from_words", [](const Words& words) { return recipeFrom(CommandLine(words)); })
      .def_static("from_json", &recipeFromJson)
      .def("adjusted", [](const Recipe& recipe, const Words& words) { return adjusted(recipe, CommandLine(words)); })
      .def("followed_by",
           [](Recipe recipe, const Recipe& next) {
             recipe.steps.insert(recipe.steps.end(), next.steps.begin(), next.steps.end());
             return recipe;
           })
      .def("to_json", [](const Recipe& recipe) { return toJson(recipe); })
      .def("to_words", &toWords)
      .def("save", [](const Recipe& recipe, const std::string& path, bool overwrite) {
        writeTextFile(path, toJson(recipe), {.overwrite = overwrite});
      });
}

}  // namespace diptych::python
