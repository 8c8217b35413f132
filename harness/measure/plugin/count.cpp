// The QEMU plugin that counts executed instructions: one inline add for each translated block.
//
//   -plugin nj-count.so,out=FILE[,follow=on|clock=on]
//
// Every process appends its own records to FILE, with one write:
//
//   code ADDRESS                 where the program's first executable segment was loaded
//   block ADDRESS INSTRUCTIONS   executed in the block that starts there
//   escaped                      a program was started that could not be counted
//
// With follow=on the count goes on through execve, and all blocks are given as address 0.
// With clock=on the program's clocks show instructions, and blocks count only while it times
// itself.

#include "harness/measure/plugin/follow_exec.h"
#include "harness/measure/plugin/instruction_clock.h"
#include "harness/measure/plugin/qemu_api.h"

#include <atomic>
#include <cstdio>
#include <deque>
#include <mutex>

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace nightjar::plugin {
namespace {

struct Block {
  Word address;
  Word length;
  Word executions;
};

struct State {
  std::string outputPath;
  bool followsExec = false;
  bool clocked = false;
  std::atomic<bool> threaded = false;
  Word codeStart = 0;
  /// What to add to a guest's address to get ours.
  Word guestBase = 0;
  std::mutex mutex;
  /// A deque, because translated code holds the addresses of the counters.
  std::deque<Block> blocks;
};

/// Never destroyed: QEMU may call us after static destructors have run.
State* state = nullptr;

void forgetCounts() {
  for (Block& block : state->blocks)
    block.executions = 0;
}

void appendRecords(const std::string& records) {
  const int file = open(state->outputPath.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (file < 0 || write(file, records.data(), records.size()) != std::ssize(records))
    std::perror("nightjar's plugin cannot write its counts");
  close(file);
}

void flushCounts() {
  const std::lock_guard lock(state->mutex);
  std::string records = "code " + std::to_string(state->codeStart) + "\n";
  const auto addRecord = [&](Word address, Word count) {
    records += "block " + std::to_string(address) + " " + std::to_string(count) + "\n";
  };
  Word total = 0;
  for (const Block& block : state->blocks) {
    total += block.length * block.executions;
    if (!state->followsExec && block.executions != 0)
      addRecord(block.address, block.length * block.executions);
  }
  if (state->followsExec)
    addRecord(0, total);
  appendRecords(records);
  forgetCounts();
}

void onClockedBlock(unsigned, void* data) {
  Block& block = *static_cast<Block*>(data);
  if (tick(block.length))
    ++std::atomic_ref(block.executions);
}

void onTranslation(PluginId, TranslatedBlock* translated) {
  const std::lock_guard lock(state->mutex);
  const Word address = qemu_plugin_tb_vaddr(translated);
  if (state->blocks.empty()) {
    state->codeStart = qemu_plugin_start_code();
    if (const void* host = qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(translated, 0)))
      state->guestBase = reinterpret_cast<Word>(host) - address;
  }
  Word& counter =
      state->blocks.emplace_back(Block{address, qemu_plugin_tb_n_insns(translated), 0}).executions;
  if (state->clocked) {
    qemu_plugin_register_vcpu_tb_exec_cb(translated, onClockedBlock, callbackReadsNoRegisters,
                                         &state->blocks.back());
    return;
  }
  if (!state->threaded) {
    qemu_plugin_register_vcpu_tb_exec_inline(translated, inlineAdd64, &counter, 1);
    return;
  }
  // The inline add is not atomic. QEMU translates everything anew when a second thread starts.
  qemu_plugin_register_vcpu_tb_exec_cb(
      translated, [](unsigned, void* data) { ++std::atomic_ref(*static_cast<Word*>(data)); },
      callbackReadsNoRegisters, &counter);
}

template <typename T>
const T* guestPointer(Word address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the guest's pointers reach us as numbers
  return reinterpret_cast<const T*>(address + state->guestBase);
}

std::vector<std::string> guestStrings(Word list) {
  std::vector<std::string> strings;
  for (const Word* item = guestPointer<Word>(list); list != 0 && *item != 0; ++item)
    strings.emplace_back(guestPointer<char>(*item));
  return strings;
}

std::vector<char*> asArgv(std::vector<std::string>& strings) {
  std::vector<char*> list(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i)
    list[i] = strings[i].data();
  return list;
}

void onSyscall(PluginId, unsigned, std::int64_t number, Word path, Word argv, Word envp, Word, Word,
               Word, Word, Word) {
  if (number == SYS_execveat)
    appendRecords("escaped\n");
  if (number != SYS_execve || path == 0)
    return;
  Continuation next = continueUnderQemu(guestPointer<char>(path), guestStrings(argv));
  if (next.kind == Continuation::Kind::Fails)
    return;
  flushCounts();
  if (next.kind == Continuation::Kind::Followed) {
    std::vector<std::string> environment = guestStrings(envp);
    execve("/proc/self/exe", asArgv(next.words).data(), asArgv(environment).data());
  }
  appendRecords("escaped\n");
}

void replaceClocks(PluginId id) {
  qemu_plugin_register_vcpu_syscall_cb(
      id, [](PluginId, unsigned, std::int64_t number, Word clock, Word address, Word, Word, Word,
             Word, Word, Word) { beforeSyscall(number, clock, address, state->guestBase); });
  qemu_plugin_register_vcpu_syscall_ret_cb(
      id, [](PluginId, unsigned, std::int64_t, std::int64_t result) { afterSyscall(result); });
}

bool readOptions(int count, char** options) {
  for (int i = 0; i < count; ++i) {
    const std::string option = options[i];
    if (option.starts_with("out="))
      state->outputPath = option.substr(4);
    else if (option == "follow=on")
      state->followsExec = true;
    else if (option == "clock=on")
      state->clocked = true;
    else
      return false;
  }
  return !state->outputPath.empty() && (!state->followsExec || rememberCommandLine());
}

} // namespace
} // namespace nightjar::plugin

extern "C" {

[[gnu::visibility("default")]] int qemu_plugin_version = 1;

[[gnu::visibility("default")]] int qemu_plugin_install(PluginId id, const QemuInfo* qemu, int count,
                                                       char** options) {
  using namespace nightjar::plugin;
  state = new State;
  if (!readOptions(count, options)) {
    std::fputs("usage: -plugin nj-count.so,out=FILE[,follow=on|clock=on] -0 NAME PROGRAM\n",
               stderr);
    return 1;
  }
  // A forked child reports only what it executes itself.
  pthread_atfork(nullptr, nullptr, forgetCounts);
  qemu_plugin_register_vcpu_init_cb(
      id, [](PluginId, unsigned cpu) { state->threaded = state->threaded || cpu > 0; });
  qemu_plugin_register_vcpu_tb_trans_cb(id, onTranslation);
  qemu_plugin_register_atexit_cb(id, [](PluginId, void*) { flushCounts(); }, nullptr);
  if (state->followsExec)
    qemu_plugin_register_vcpu_syscall_cb(id, onSyscall);
  else if (state->clocked && chooseClockCalls(qemu->architecture))
    replaceClocks(id);
  return 0;
}
}
