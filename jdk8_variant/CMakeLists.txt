file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp added/*.cpp)
forkjoin_library(jdk8 ${sources})
target_link_libraries(forkjoin_jdk8 PUBLIC forkjoin_port)
forkjoin_share_with_simulator(${sources})
