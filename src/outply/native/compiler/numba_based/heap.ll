; Memory for lists. heap.py says why and how.

; references, destructor, unused, data, capacity, allocator (1 marks our own), then the first data
%header = type { i64, ptr, ptr, ptr, i64, i64, [0 x i64] }

declare ptr @llvm.stacksave.p0()
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @NRT_MemInfo_call_dtor(ptr)
declare i64 @llvm.umax.i64(i64, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; the megabyte that owns it, its first block, how many it holds, and the rest of a cache line
%pool = type { i64, ptr, i64, [5 x i64] }
@pools = global [251 x %pool] zeroinitializer, align 64

define ptr @own_pool() alwaysinline {
  %stack = call ptr @llvm.stacksave.p0()
  %address = ptrtoint ptr %stack to i64
  %megabyte = lshr i64 %address, 20
  %short = trunc i64 %megabyte to i32
  %place = urem i32 %short, 251
  %pool = getelementptr %pool, ptr @pools, i32 %place
  %owner = load atomic i64, ptr %pool monotonic, align 8
  %is_mine = icmp eq i64 %owner, %megabyte
  br i1 %is_mine, label %mine, label %claim
mine:
  ret ptr %pool
claim:
  %is_free = icmp eq i64 %owner, 0
  br i1 %is_free, label %try, label %none
try:
  %outcome = cmpxchg ptr %pool, i64 0, i64 %megabyte monotonic monotonic
  br label %none
none:
  ret ptr null
}

define ptr @take_block(i64 %bytes) alwaysinline {
  %is_usual = icmp eq i64 %bytes, 320
  br i1 %is_usual, label %find, label %fresh
find:
  %pool = call ptr @own_pool()
  %has_pool = icmp ne ptr %pool, null
  br i1 %has_pool, label %look, label %fresh
look:
  %first_at = getelementptr %pool, ptr %pool, i64 0, i32 1
  %first = load ptr, ptr %first_at
  %has_block = icmp ne ptr %first, null
  br i1 %has_block, label %reuse, label %fresh
reuse:
  %next = load ptr, ptr %first
  store ptr %next, ptr %first_at
  %count_at = getelementptr %pool, ptr %pool, i64 0, i32 2
  %count = load i64, ptr %count_at
  %fewer = sub i64 %count, 1
  store i64 %fewer, ptr %count_at
  ret ptr %first
fresh:
  %block = call ptr @malloc(i64 %bytes)
  ret ptr %block
}

define void @give_block(ptr %block) alwaysinline {
  %pool = call ptr @own_pool()
  %has_pool = icmp ne ptr %pool, null
  br i1 %has_pool, label %look, label %release
look:
  %count_at = getelementptr %pool, ptr %pool, i64 0, i32 2
  %count = load i64, ptr %count_at
  %has_room = icmp ult i64 %count, 128
  br i1 %has_room, label %keep, label %release
keep:
  %first_at = getelementptr %pool, ptr %pool, i64 0, i32 1
  %first = load ptr, ptr %first_at
  store ptr %first, ptr %block
  store ptr %block, ptr %first_at
  %more = add i64 %count, 1
  store i64 %more, ptr %count_at
  ret void
release:
  call void @free(ptr %block)
  ret void
}

define ptr @NRT_MemInfo_data_fast(ptr %block) alwaysinline {
  %data_at = getelementptr %header, ptr %block, i64 0, i32 3
  %data = load ptr, ptr %data_at
  ret ptr %data
}

define ptr @NRT_MemInfo_new_varsize_dtor(i64 %size, ptr %destructor) noinline {
  %capacity = call i64 @llvm.umax.i64(i64 %size, i64 272)
  %bytes = add i64 %capacity, 48
  %block = call ptr @take_block(i64 %bytes)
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

define void @NRT_incref(ptr %block) alwaysinline {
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

define void @NRT_decref(ptr %block) alwaysinline {
  %is_null = icmp eq ptr %block, null
  br i1 %is_null, label %done, label %count
count:
  %references = load i64, ptr %block
  %fewer = sub i64 %references, 1
  store i64 %fewer, ptr %block
  %is_last = icmp eq i64 %fewer, 0
  br i1 %is_last, label %last, label %done
last:
  call void @discard(ptr %block)
  br label %done
done:
  ret void
}

define void @discard(ptr %block) noinline {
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
  call void @give_block(ptr %block)
  br label %done
done:
  ret void
}
