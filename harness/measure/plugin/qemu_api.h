// The few functions of QEMU's plugin interface, version 1 (QEMU 7.1 to 8.2), that we call. Debian
// ships no header. QEMU's own executable provides them when it loads the plugin.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

using PluginId = std::uint64_t;
struct TranslatedBlock;
struct GuestInstruction;
/// The start of what QEMU tells of itself.
struct QemuInfo {
  const char* architecture;
};

constexpr int inlineAdd64 = 0;
constexpr int callbackReadsNoRegisters = 0;

using Word = std::uint64_t;
using SyscallCallback = void (*)(PluginId, unsigned cpu, std::int64_t number, Word, Word, Word,
                                 Word, Word, Word, Word, Word);

void qemu_plugin_register_vcpu_init_cb(PluginId, void (*)(PluginId, unsigned cpu));
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, TranslatedBlock*));
void qemu_plugin_register_vcpu_tb_exec_inline(TranslatedBlock*, int operation, void* counter, Word);
void qemu_plugin_register_vcpu_tb_exec_cb(TranslatedBlock*, void (*)(unsigned cpu, void*),
                                          int flags, void* data);
void qemu_plugin_register_vcpu_syscall_cb(PluginId, SyscallCallback);
void qemu_plugin_register_vcpu_syscall_ret_cb(PluginId,
                                              void (*)(PluginId, unsigned cpu, std::int64_t number,
                                                       std::int64_t result));
void qemu_plugin_register_atexit_cb(PluginId, void (*)(PluginId, void*), void* data);

std::size_t qemu_plugin_tb_n_insns(const TranslatedBlock*);
Word qemu_plugin_tb_vaddr(const TranslatedBlock*);
GuestInstruction* qemu_plugin_tb_get_insn(const TranslatedBlock*, std::size_t index);
void* qemu_plugin_insn_haddr(const GuestInstruction*);
Word qemu_plugin_start_code();
}
