CREATE TABLE rocpd_kernel_dispatch (id);
CREATE TABLE rocpd_info_agent (guid, absolute_index, name, product_name, extdata);
CREATE TABLE kernels (guid, stack_id, dispatch_id, agent_abs_index, stream_id, queue_id, name, start, end, grid_x, grid_y, grid_z, workgroup_x, workgroup_y, workgroup_z);
CREATE TABLE memory_copies (guid, stack_id, stream_id, queue_id, name, start, end, size, src_agent_type, src_agent_abs_index, dst_agent_type, dst_agent_abs_index);
CREATE TABLE regions (guid, stack_id, category, name, start, end);
CREATE TABLE counters_collection (guid, dispatch_id, counter_name, value);
INSERT INTO rocpd_info_agent VALUES ('p', 0, 'Host', 'Host', '{}'), ('p', 2, 'gfx942', 'AMD Instinct MI300X', '{"cu_count": 304}');
INSERT INTO regions VALUES ('p', 8, 'HIP_RUNTIME_API_EXT', 'hipLaunchKernel', 90000000000000001, 90000000000001001);
INSERT INTO kernels VALUES ('p', 8, 1, 2, 3, 1, 'scale', 90000000000004001, 90000000000006502, 1024, 6, 1, 256, 2, 1);
INSERT INTO counters_collection VALUES ('p', 1, 'FETCH_SIZE', 30), ('p', 1, 'WRITE_SIZE', 2), ('p', 2, 'FETCH_SIZE', 500);
INSERT INTO memory_copies VALUES ('p', 9, 3, NULL, 'MEMORY_COPY_DEVICE_TO_DEVICE', 90000000000007000, 90000000000009000, 64, 'GPU', 2, 'GPU', 3)
