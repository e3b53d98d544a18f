add_library(pickray_raster_compare STATIC compare.cpp models.cpp)
pickray_configure(pickray_raster_compare)
target_link_libraries(pickray_raster_compare PUBLIC pickray_oracle pickray::io)
