#include "harness/runner/letter.h"

#include "harness/suite/project.h"

#include <nlohmann/json.hpp>

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& written, const std::optional<Value>& value) {
    written = value ? json(*value) : json();
  }
  static void from_json(const json& written, std::optional<Value>& value) {
    value = written.is_null() ? std::nullopt : std::optional(written.get<Value>());
  }
};

template <typename Value>
struct nlohmann::adl_serializer<std::shared_ptr<const Value>> {
  static void to_json(json& written, const std::shared_ptr<const Value>& value) {
    written = value ? json(*value) : json();
  }
  static void from_json(const json& written, std::shared_ptr<const Value>& value) {
    value = written.is_null() ? nullptr : std::make_shared<const Value>(written.get<Value>());
  }
};

// The binding does not compile unless all members are listed, so a new one cannot be forgotten.
#define ALL_MEMBERS(Type, ...)                                                                     \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, __VA_ARGS__)                                            \
  inline void listsAllMembers(const Type& whole) {                                                 \
    [[maybe_unused]] const auto& [__VA_ARGS__] = whole;                                            \
  }

namespace nightjar {

namespace guard {
ALL_MEMBERS(Request, seconds, memoryBytes, fileBytes, processes, user, group, repeatable,
            startsDaemon, finishes)
ALL_MEMBERS(Report, ending, code, leftProcesses, seconds, peakBytes)
} // namespace guard

ALL_MEMBERS(Command, words, name, folder, environment, input, inputFile, logFile, handedFolder,
            limits, mayBeInvalid, outputBytes)

ALL_MEMBERS(Board, host, ssh, folder, cacheBytes, launcher, emulator)
ALL_MEMBERS(Target, name, flags, linkFlags, triple, clangFlags, gccFlags, packages, run, emulated,
            pattern, metric, board)
ALL_MEMBERS(SuiteReference, folder, name)
ALL_MEMBERS(Job, name, compiler, target, suites, flags, machines)
ALL_MEMBERS(Build, failure, cc, cxx, environment, identity, clean, prebuilt, checkout,
            scriptEnvironment)
ALL_MEMBERS(Plan, purpose, aspects, repeats, anew, recompile, recount, cleanBuild)
ALL_MEMBERS(Project, source, options, litOptions, lit, tests, excluded, compileSample)
ALL_MEMBERS(Program, test, folder, sources, flags, cFlags, cxxFlags, libraries, compileSample,
            arguments, inputs, standardInput, expectedOutput, expectedExit, filter, timeout,
            memoryLimit, outputLimit, processLimit, compileKey, runKey, kind, member, project)
ALL_MEMBERS(Assignment, job, build, plan, title, countContext, programs, inputsKeys)
ALL_MEMBERS(MeasureSettings, repeats, parallel, countCompiler, compileTimeout, confirmSeconds)

ALL_MEMBERS(Samples, method, values)
ALL_MEMBERS(FileResult, source, objectHash, seconds, peakBytes, instructions, textBytes)
ALL_MEMBERS(Result, test, status, detail, compilerHash, executableHash, outputHash, countKey,
            functions, metrics, files, context, aspects, cleanBuild)
ALL_MEMBERS(Count, instructions, functions)
ALL_MEMBERS(KnownCount, key, count, outputHash, reusable)
ALL_MEMBERS(Measured, results, counts)

ALL_MEMBERS(WorkerProblem, text, isInputError)
ALL_MEMBERS(Witness, file, text)
ALL_MEMBERS(Letter, recipe, assignment, witness, settings, count, countKey, report, measured,
            problem)

// CBOR, since a program's output need not be UTF-8.
std::string packLetter(const Letter& letter) {
  std::string bytes;
  nlohmann::json::to_cbor(letter, bytes);
  return bytes;
}

Letter unpackLetter(const std::string& bytes) {
  return nlohmann::json::from_cbor(bytes).get<Letter>();
}

} // namespace nightjar
