cmake_minimum_required(VERSION 3.20)
project(small-test-suite C)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_subdirectory(programs)
