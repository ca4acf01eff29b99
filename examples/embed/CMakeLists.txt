# A stand-alone project. Configure it with -DCMAKE_PREFIX_PATH=<where etalonic is installed>.
cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES C CXX)

find_package(etalonic 0.1 CONFIG REQUIRED)

add_executable(predict_cpp predict.cpp)
target_link_libraries(predict_cpp PRIVATE etalonic::etalonic)

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE etalonic::etalonic)

add_executable(predict_c predict.c)
target_link_libraries(predict_c PRIVATE etalonic::c)

add_executable(track_c track.c)
target_link_libraries(track_c PRIVATE etalonic::c)
