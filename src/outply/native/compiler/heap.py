"""Memory for the lists that rules make, in place of Numba's runtime functions of the same names.

Such a list is short, short-lived and never leaves its thread. So it gets one allocation with room
to grow, where Numba makes two and reallocates, and its reference count is not atomic. The header is
Numba's MemInfo. Arrays still come from Numba's runtime, and go back to it.
"""

LLVM_IR = """
; references, destructor, unused, data, capacity, allocator (1 marks our own), then the first data
%header = type { i64, ptr, ptr, ptr, i64, i64, [0 x i64] }

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @NRT_MemInfo_call_dtor(ptr)
declare i64 @llvm.umax.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) {
  %capacity = call i64 @llvm.umax.i64(i64 %size, i64 272)
  %bytes = add i64 %capacity, 48
  %block = call ptr @malloc(i64 %bytes)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %done, label %fill
fill:
  %data = getelementptr %header, ptr %block, i64 0, i32 6
  %destructor_at = getelementptr %header, ptr %block, i64 0, i32 1
  %data_at = getelementptr %header, ptr %block, i64 0, i32 3
  %capacity_at = getelementptr %header, ptr %block, i64 0, i32 4
  %allocator_at = getelementptr %header, ptr %block, i64 0, i32 5
  store i64 1, ptr %block
  store ptr %destructor, ptr %destructor_at
  store ptr %data, ptr %data_at
  store i64 %capacity, ptr %capacity_at
  store i64 1, ptr %allocator_at
  br label %done
done:
  ret ptr %block
}

define ptr @NRT_MemInfo_new_varsize(i64 %size) {
  %block = call ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr null)
  ret ptr %block
}

define ptr @NRT_MemInfo_varsize_alloc(ptr %block, i64 %size) {
  %data = call ptr @malloc(i64 %size)
  %failed = icmp eq ptr %data, null
  br i1 %failed, label %done, label %adopt
adopt:
  %data_at = getelementptr %header, ptr %block, i64 0, i32 3
  %capacity_at = getelementptr %header, ptr %block, i64 0, i32 4
  store ptr %data, ptr %data_at
  store i64 %size, ptr %capacity_at
  br label %done
done:
  ret ptr %data
}

define void @NRT_MemInfo_varsize_free(ptr %block, ptr %data) {
  %first_data = getelementptr %header, ptr %block, i64 0, i32 6
  %is_first = icmp eq ptr %data, %first_data
  br i1 %is_first, label %done, label %release
release:
  call void @free(ptr %data)
  br label %done
done:
  ret void
}

define ptr @NRT_MemInfo_varsize_realloc(ptr %block, i64 %size) {
  %data_at = getelementptr %header, ptr %block, i64 0, i32 3
  %capacity_at = getelementptr %header, ptr %block, i64 0, i32 4
  %old = load ptr, ptr %data_at
  %capacity = load i64, ptr %capacity_at
  %fits = icmp ule i64 %size, %capacity
  br i1 %fits, label %keep, label %grow
keep:
  ret ptr %old
grow:
  %new = call ptr @NRT_MemInfo_varsize_alloc(ptr %block, i64 %size)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %done, label %move
move:
  call void @llvm.memcpy.p0.p0.i64(ptr %new, ptr %old, i64 %capacity, i1 false)
  call void @NRT_MemInfo_varsize_free(ptr %block, ptr %old)
  br label %done
done:
  ret ptr %new
}

define void @NRT_incref(ptr %block) noinline {
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %count
count:
  %references = load i64, ptr %block
  %more = add i64 %references, 1
  store i64 %more, ptr %block
  br label %done
done:
  ret void
}

define void @NRT_decref(ptr %block) noinline {
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %count
count:
  %references = load i64, ptr %block
  %fewer = sub i64 %references, 1
  store i64 %fewer, ptr %block
  %is_last = icmp eq i64 %fewer, 0
  br i1 %is_last, label %whose, label %done
whose:
  %allocator_at = getelementptr %header, ptr %block, i64 0, i32 5
  %allocator = load i64, ptr %allocator_at
  %is_ours = icmp eq i64 %allocator, 1
  br i1 %is_ours, label %ours, label %numbas
numbas:
  call void @NRT_MemInfo_call_dtor(ptr %block)
  br label %done
ours:
  %destructor_at = getelementptr %header, ptr %block, i64 0, i32 1
  %data_at = getelementptr %header, ptr %block, i64 0, i32 3
  %destructor = load ptr, ptr %destructor_at
  %data = load ptr, ptr %data_at
  %has_none = icmp eq ptr %destructor, null
  br i1 %has_none, label %release, label %destroy
destroy:
  call void %destructor(ptr %data)
  br label %release
release:
  call void @NRT_MemInfo_varsize_free(ptr %block, ptr %data)
  call void @free(ptr %block)
  br label %done
done:
  ret void
}
"""
