#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>

#include "cli/command.h"
#include "cli/heap.h"
#include "cli/messages.h"
#include "support/text.h"

namespace ddfconv::cli {
namespace {

constexpr int kBadUsage = 2;
constexpr const Command* kCommands[] = {&kExtract, &kRun,     &kVerify, &kStage, &kInit,    &kInspect,
                                        &kGraph,   &kLineage, &kReport, &kExpr,  &kSelfTest};

bool IsPositional(const std::string& name) { return !name.starts_with('-'); }

std::string Footer(const Command& command) {
  std::string footer = "Example:\n  " + ReplaceAll(command.example, "\n", "\n  ");
  if (&command != &kConvert) return footer;
  footer += "\n\nOther commands, each with its own --help:";
  for (const Command* other : kCommands) footer += fmt::format("\n  {:<10}{}", other->name, other->summary);
  return footer + "\n\nExit status: 0 all converted, 1 a step is unconverted, 2 bad usage or an unreadable file.";
}

int Main(std::vector<std::string> words) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails as on a full disk
  const auto* named = std::find_if(std::begin(kCommands), std::end(kCommands), [&](const Command* command) {
    return !words.empty() && command->name == words.front();
  });
  const Command& command = named != std::end(kCommands) ? **named : kConvert;
  if (&command != &kConvert) words.erase(words.begin());

  CLI::App app(std::string(command.summary),
               command.name.empty() ? "ddfconv" : fmt::format("ddfconv {}", command.name));
  app.footer([&] { return Footer(command); });
  if (&command == &kConvert) app.set_version_flag("--version", "ddfconv " DDFCONV_VERSION);
  try {
    Arguments arguments(app, std::move(words));
    const int status = command.run(arguments);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("cannot write to standard output");
    return status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  } catch (const std::bad_alloc&) {
    SayError("out of memory");
    return kBadUsage;
  } catch (const std::exception& error) {
    SayError(error.what());
    return kBadUsage;
  }
}

}  // namespace

void Arguments::Add(const std::string& name, const std::string& value_name, std::string& value,
                    const std::string& help) {
  app_.add_option_function<std::string>(
          name, [&value](const std::string& given) { value = given; }, help)
      ->type_name(value_name)
      ->required(IsPositional(name));
}

void Arguments::Add(const std::string& name, const std::string& value_name, std::vector<std::string>& values,
                    const std::string& help) {
  Add(
      name, value_name, [&values](const std::string& given) { values.push_back(given); }, help);
}

void Arguments::Add(const std::string& name, const std::string& value_name,
                    const std::function<void(const std::string&)>& take, const std::string& help) {
  const auto take_all = [take](const CLI::results_t& given) {
    std::for_each(given.begin(), given.end(), take);
    return true;
  };
  CLI::Option* option = app_.add_option(name, take_all, help)->type_name(value_name)->take_all();
  if (IsPositional(name)) option->required()->expected(1, -1)->allow_extra_args();
}

void Arguments::Add(const std::string& name, const std::string& value_name, std::map<std::string, std::string>& values,
                    const std::string& help) {
  const auto take = [name, value_name, &values](const std::string& setting) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) throw Error(fmt::format("{} takes {}", name, value_name));
    values[setting.substr(0, equals)] = setting.substr(equals + 1);
  };
  Add(name, value_name, take, help);
}

void Arguments::AddFlag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag_callback(
      name, [&value] { value = true; }, help);
}

void Arguments::Parse() {
  std::reverse(words_.begin(), words_.end());
  app_.parse(words_);
  for (const auto& action : after_parse_) action();
}

std::vector<std::string> Arguments::Given() const {
  std::vector<std::string> names;
  for (const CLI::Option* option : app_.parse_order()) names.push_back(option->get_single_name());
  return names;
}

}  // namespace ddfconv::cli

int main(int argc, char** argv) {
  ddfconv::cli::PrepareHeap();
  return ddfconv::cli::Main({argv + 1, argv + argc});
}
