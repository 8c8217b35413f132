#include "compiler/target/x86/vector_selection.h"

namespace nj::x86 {

std::span<const Lowering::Intrinsic> vectorIntrinsics() {
  // Clang makes those beyond SSE2 only for a processor that has them.
  // clang-format off
#define IS(NAME, ROW) {"llvm.x86." NAME, ROW##rr}
  static constexpr Lowering::Intrinsic all[] = {
      IS("sse.min.ps", MINPS), IS("sse.min.ss", MINSS), IS("sse2.min.pd", MINPD), IS("sse2.min.sd", MINSD),
      IS("sse.max.ps", MAXPS), IS("sse.max.ss", MAXSS), IS("sse2.max.pd", MAXPD), IS("sse2.max.sd", MAXSD),
      IS("sse.rcp.ps", RCPPS), IS("sse.rsqrt.ps", RSQRTPS),
      IS("sse.movmsk.ps", MOVMSKPS), IS("sse2.movmsk.pd", MOVMSKPD), IS("sse2.pmovmskb.128", PMOVMSKB),
      IS("sse.cvtss2si", CVTSS2SI32), IS("sse.cvtss2si64", CVTSS2SI64),
      IS("sse.cvttss2si", CVTTSS2SI32), IS("sse.cvttss2si64", CVTTSS2SI64),
      IS("sse2.cvtsd2si", CVTSD2SI32), IS("sse2.cvtsd2si64", CVTSD2SI64),
      IS("sse2.cvttsd2si", CVTTSD2SI32), IS("sse2.cvttsd2si64", CVTTSD2SI64),
      IS("sse2.cvtps2dq", CVTPS2DQ), IS("sse2.cvttps2dq", CVTTPS2DQ),
      IS("sse2.cvtpd2dq", CVTPD2DQ), IS("sse2.cvttpd2dq", CVTTPD2DQ), IS("sse2.cvtpd2ps", CVTPD2PS),
      IS("sse2.pmadd.wd", PMADDWD), IS("sse2.psad.bw", PSADBW), IS("sse2.pavg.b", PAVGB), IS("sse2.pavg.w", PAVGW),
      IS("sse2.pmulh.w", PMULHW), IS("sse2.pmulhu.w", PMULHUW),
      IS("sse2.packsswb.128", PACKSSWB), IS("sse2.packssdw.128", PACKSSDW), IS("sse2.packuswb.128", PACKUSWB),
      IS("sse2.psll.w", PSLLW), IS("sse2.psll.d", PSLLD), IS("sse2.psll.q", PSLLQ),
      IS("sse2.psrl.w", PSRLW), IS("sse2.psrl.d", PSRLD), IS("sse2.psrl.q", PSRLQ),
      IS("sse2.psra.w", PSRAW), IS("sse2.psra.d", PSRAD),
      IS("sse2.pslli.w", PSLLW), IS("sse2.pslli.d", PSLLD), IS("sse2.pslli.q", PSLLQ),
      IS("sse2.psrli.w", PSRLW), IS("sse2.psrli.d", PSRLD), IS("sse2.psrli.q", PSRLQ),
      IS("sse2.psrai.w", PSRAW), IS("sse2.psrai.d", PSRAD),

      IS("sse3.addsub.ps", ADDSUBPS), IS("sse3.hadd.ps", HADDPS), IS("sse3.hsub.ps", HSUBPS),
      IS("sse3.addsub.pd", ADDSUBPD), IS("sse3.hadd.pd", HADDPD), IS("sse3.hsub.pd", HSUBPD),
      IS("ssse3.pshuf.b.128", PSHUFB), IS("ssse3.pmadd.ub.sw.128", PMADDUBSW), IS("ssse3.pmul.hr.sw.128", PMULHRSW),
      IS("ssse3.phadd.w.128", PHADDW), IS("ssse3.phadd.d.128", PHADDD), IS("ssse3.phadd.sw.128", PHADDSW),
      IS("ssse3.phsub.w.128", PHSUBW), IS("ssse3.phsub.d.128", PHSUBD), IS("ssse3.phsub.sw.128", PHSUBSW),
      IS("ssse3.psign.b.128", PSIGNB), IS("ssse3.psign.w.128", PSIGNW), IS("ssse3.psign.d.128", PSIGND),
      IS("sse41.packusdw", PACKUSDW), IS("sse41.phminposuw", PHMINPOSUW),
      IS("sse42.crc32.32.8", CRC32B), IS("sse42.crc32.32.16", CRC32W),
      IS("sse42.crc32.32.32", CRC32L), IS("sse42.crc32.64.64", CRC32Q),
      IS("aesni.aesenc", AESENC), IS("aesni.aesenclast", AESENCLAST), IS("aesni.aesimc", AESIMC),
      IS("aesni.aesdec", AESDEC), IS("aesni.aesdeclast", AESDECLAST),
      IS("bmi.pdep.32", PDEP32), IS("bmi.pdep.64", PDEP64), IS("bmi.pext.32", PEXT32), IS("bmi.pext.64", PEXT64),
      IS("bmi.bzhi.32", BZHI32), IS("bmi.bzhi.64", BZHI64), IS("bmi.bextr.32", BEXTR32), IS("bmi.bextr.64", BEXTR64),

      {"llvm.x86.sse2.pause", PAUSE}, {"llvm.x86.sse2.mfence", MFENCE},
      {"llvm.x86.sse2.lfence", LFENCE}, {"llvm.x86.sse.sfence", SFENCE},
  };
#undef IS
  // clang-format on
  return all;
}

} // namespace nj::x86
