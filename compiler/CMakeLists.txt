# The code generator. From LLVM it takes the IR reader and nothing else.
find_program(LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(question includedir libdir bindir)
  execute_process(COMMAND ${LLVM_CONFIG} --${question} OUTPUT_VARIABLE llvm_${question}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
execute_process(COMMAND ${LLVM_CONFIG} --link-static --libfiles irreader
                OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries)

add_library(llvm_reader INTERFACE)
target_include_directories(llvm_reader SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(llvm_reader INTERFACE ${llvm_libraries} z zstd)

# The hooks tie shared code and targets together, so they are one library.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp ir/*.cpp dag/*.cpp machine/*.cpp regalloc/*.cpp
     mc/*.cpp codegen/*.cpp target/*.cpp target/*/*.cpp)
add_library(nj_codegen STATIC ${sources})
target_link_libraries(nj_codegen PUBLIC llvm_reader)
nightjar_sanitize(nj_codegen)

nightjar_unit_tests(compiler-tests nj_codegen)
