# `cmake --install` and `cpack -G DEB`. nightjar finds its parts from where its executable is, so the
# folders below are fixed, and the installed tree can be moved.

install(TARGETS nightjar DESTINATION bin)
install(TARGETS nj-guard nj-count DESTINATION libexec/nightjar)
install(DIRECTORY suites DESTINATION share/nightjar USE_SOURCE_PERMISSIONS
        PATTERN .clang-tidy EXCLUDE PATTERN __pycache__ EXCLUDE)
install(DIRECTORY examples/ ci/systemd ci/github DESTINATION share/nightjar/examples)
install(DIRECTORY docs DESTINATION share/doc/nightjar)
install(FILES README.md DESTINATION share/doc/nightjar)
install(FILES LICENSE DESTINATION share/doc/nightjar RENAME copyright)

# nightjar_manual(FORMAT PATH): what `nightjar manual FORMAT` prints, installed as share/PATH.
function(nightjar_manual format path)
  set(file ${PROJECT_BINARY_DIR}/share/${path})
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
  add_custom_command(OUTPUT ${file} COMMAND nightjar manual ${format} > ${file} DEPENDS nightjar)
  add_custom_target(manual-${format} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION share/${folder})
endfunction()
nightjar_manual(man man/man1/nightjar.1)
nightjar_manual(bash bash-completion/completions/nightjar)
nightjar_manual(zsh zsh/vendor-completions/_nightjar)
nightjar_manual(fish fish/vendor_completions.d/nightjar.fish)

set(CPACK_PACKAGE_CONTACT "Nightjar maintainers <nightjar@localhost>"
    CACHE STRING "The Maintainer field of the package")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "regression and performance tracking for compilers")
set(CPACK_PACKAGE_DESCRIPTION
    "Nightjar builds a compiler every night, measures it on real programs, bisects
what got worse, and tests the revert. It includes the code generator njcc.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.38), postgresql, qemu-user (>= 1:7.1), qemu-user (<< 1:9)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "bzip2, ca-certificates, clang-19, curl, gcc, gcc-arm-linux-gnueabi, libc6-dev, \
libc6-dev-armel-cross, lld-19, llvm-19-tools, make, tcl, unzip, xz-utils")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "ccache, cmake, cvise, default-mta | mail-transport-agent, gcc-aarch64-linux-gnu, \
gcc-mips64el-linux-gnuabi64, libbenchmark-dev, ninja-build, openssh-client, slurm-client")
include(CPack)
