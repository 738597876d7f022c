#include <iostream>

#include "app/arguments/options.h"
#include "app/commands/commands.h"
#include "core/data/text.h"
#include "core/io/samples/samples.h"
#include "core/steps/presets.h"
#include "core/steps/step_type.h"

namespace diptych {
namespace {

template <class Items>
std::string namesOf(const Items& items) {
  std::string names;
  for (const auto& item : items) names += item.name + " ";
  return names;
}

void printEntry(const std::string& key, const std::string& words) {
  std::cout << "    [" << key << "]='" << words << "'\n";
}

/// What may follow each command, option, step and `step.key`.
void printTable() {
  for (const Command& command : commands()) {
    std::vector<Option> taken = options();
    std::erase_if(taken, [&](const Option& option) { return !option.appliesTo(command.name); });
    printEntry("command." + command.name, namesOf(taken));
  }
  for (const Option& option : options()) {
    const std::string choices = option.value.find('|') == std::string::npos ? "" : join(split(option.value, "|"), " ");
    if (!option.value.empty())
      printEntry("option." + option.name, option.name == "--preset" ? namesOf(presets()) : choices);
  }
  for (const StepType& type : stepTypes()) {
    printEntry("step." + type.name, join(split(namesOf(type.parameters), " "), "= "));
    for (const Parameter& parameter : type.parameters) {
      if (!parameter.choices.empty())
        printEntry("value." + type.name + "." + parameter.name, join(parameter.choices, " "));
    }
  }
  printEntry("commands", namesOf(commands()));
  printEntry("steps", namesOf(stepTypes()));
  printEntry("samples", namesOf(samples()));
}

}  // namespace

int runCompletion(CommandLine& line) {
  line.requireNoMoreWords();
  std::cout << "_diptych() {\n  local -A next=(\n";
  printTable();
  // Bash breaks words at = and :, so the line is split here, and a reply starts after the last of those.
  std::cout << R"script(  )
  local line=${COMP_LINE:0:COMP_POINT} words word step offers files=true
  local current=${line##* }
  read -ra words <<<"${line%"$current"}"
  for word in "${words[@]:2}"; do [[ -z ${next[step.$word]+set} ]] || step=$word; done
  if ((${#words[@]} == 1)); then
    offers="${next[commands]} ${next[samples]}"
  elif [[ -n ${next[option.${words[-1]}]+set} ]]; then
    offers=${next[option.${words[-1]}]}
    [[ -z $offers ]] || files=false
  elif [[ $current == -* ]]; then
    offers=${next[command.${words[1]}]}
  elif [[ $current == *=* ]]; then
    for word in ${next[value.$step.${current%%=*}]}; do offers+=" ${current%%=*}=$word"; done
    [[ -z $offers ]] || files=false
  elif ((${#words[@]} == 2)) && [[ ${words[1]} != ops ]]; then
    offers=${next[samples]}
  else
    offers="${next[step.$step]} ${next[steps]}"
    [[ -z $step ]] || files=false
  fi
  COMPREPLY=()
  for word in $offers; do [[ $word != "$current"* ]] || COMPREPLY+=("${word#"${current%"${current##*[=:]}"}"}"); done
  if $files; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${current##*=}")
    compopt -o filenames 2>/dev/null
  fi
  [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
  return 0
}
complete -F _diptych diptych
)script";
  return 0;
}

}  // namespace diptych
