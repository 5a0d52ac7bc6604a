; What WebAssembly lacks, and a C library would otherwise provide.

; Data starts at address 0, which nothing else may have.
@outply.null = constant [64 x i8] zeroinitializer

declare double @outply.now() nounwind "wasm-import-module"="env" "wasm-import-name"="now"

; Most products are of small ints, which cannot overflow.
define internal {i64, i1} @outply.multiply(i64 %a, i64 %b) alwaysinline nounwind {
  %a.moved = add i64 %a, 2147483648
  %b.moved = add i64 %b, 2147483648
  %both = or i64 %a.moved, %b.moved
  %are.small = icmp ult i64 %both, 4294967296
  br i1 %are.small, label %end, label %check
check:
  %checked = call i1 @outply.overflows(i64 %a, i64 %b)
  br label %end
end:
  %overflows = phi i1 [false, %0], [%checked, %check]
  %product = mul i64 %a, %b
  %first = insertvalue {i64, i1} poison, i64 %product, 0
  %result = insertvalue {i64, i1} %first, i1 %overflows, 1
  ret {i64, i1} %result
}

define internal i1 @outply.overflows(i64 %a, i64 %b) noinline cold nounwind {
  %result = call {i64, i1} @llvm.smul.with.overflow.i64(i64 %a, i64 %b)
  %overflows = extractvalue {i64, i1} %result, 1
  ret i1 %overflows
}

; LLVM calls these for ints of two words. With optnone, it does not turn them into such calls again.
define void @__multi3(ptr %result, i64 %a, i64 %a.high, i64 %b, i64 %b.high) noinline optnone nounwind {
  %a0 = and i64 %a, 4294967295
  %a1 = lshr i64 %a, 32
  %b0 = and i64 %b, 4294967295
  %b1 = lshr i64 %b, 32
  %p00 = mul i64 %a0, %b0
  %p01 = mul i64 %a0, %b1
  %p10 = mul i64 %a1, %b0
  %p11 = mul i64 %a1, %b1
  %carry0 = lshr i64 %p00, 32
  %middle = add i64 %p10, %carry0
  %middle0 = and i64 %middle, 4294967295
  %middle1 = lshr i64 %middle, 32
  %other = add i64 %p01, %middle0
  %other1 = lshr i64 %other, 32
  %cross0 = mul i64 %a, %b.high
  %cross1 = mul i64 %a.high, %b
  %sum0 = add i64 %p11, %middle1
  %sum1 = add i64 %sum0, %other1
  %sum2 = add i64 %sum1, %cross0
  %high = add i64 %sum2, %cross1
  %low = mul i64 %a, %b
  call void @outply.put(ptr %result, i64 %low, i64 %high)
  ret void
}

define void @__ashlti3(ptr %result, i64 %low, i64 %high, i32 %count) noinline optnone nounwind {
  %rest = sub i32 128, %count
  call void @outply.window(ptr %result, i64 0, i64 0, i64 %low, i64 %high, i32 %rest)
  ret void
}

define void @__lshrti3(ptr %result, i64 %low, i64 %high, i32 %count) noinline optnone nounwind {
  call void @outply.window(ptr %result, i64 %low, i64 %high, i64 0, i64 0, i32 %count)
  ret void
}

define void @__ashrti3(ptr %result, i64 %low, i64 %high, i32 %count) noinline optnone nounwind {
  %sign = ashr i64 %high, 63
  call void @outply.window(ptr %result, i64 %low, i64 %high, i64 %sign, i64 %sign, i32 %count)
  ret void
}

; Two words out of four, from a bit that is at most 128.
define internal void @outply.window(ptr %result, i64 %w0, i64 %w1, i64 %w2, i64 %w3, i32 %first) nounwind {
  %is.first = icmp ult i32 %first, 64
  %is.last = icmp uge i32 %first, 128
  %x0 = select i1 %is.first, i64 %w0, i64 %w1
  %x1 = select i1 %is.first, i64 %w1, i64 %w2
  %x2 = select i1 %is.first, i64 %w2, i64 %w3
  %y0 = select i1 %is.last, i64 %w2, i64 %x0
  %y1 = select i1 %is.last, i64 %w3, i64 %x1
  %bits = zext i32 %first to i64
  %low = call i64 @llvm.fshr.i64(i64 %y1, i64 %y0, i64 %bits)
  %high = call i64 @llvm.fshr.i64(i64 %x2, i64 %y1, i64 %bits)
  call void @outply.put(ptr %result, i64 %low, i64 %high)
  ret void
}

define internal void @outply.put(ptr %result, i64 %low, i64 %high) nounwind {
  store i64 %low, ptr %result
  %second = getelementptr i64, ptr %result, i64 1
  store i64 %high, ptr %second
  ret void
}
