; The hot part of an NNUE with WORDS words of inputs and UNITS hidden units.
; An accumulator is the inputs of some position, and then the sum of their rows.

; Makes `%own` the accumulator of `%inputs`, and returns the total of one head.
define internal i64 @outply_accumulate_WORDS_UNITS(ptr %inputs, ptr %own, ptr %parent, ptr %grandparent, ptr %biases_at, ptr %head_at) noinline nounwind {
start:
  %left = alloca <WORDS x i64>, align 64
  %bits = load <WORDS x i64>, ptr %inputs, align 8
  %rows = getelementptr [UNITS x i16], ptr %biases_at, i64 1
  ; Where the inputs are from the mover's side, the parent has few in common with its child.
  %to_own = call i64 @outply_distance_WORDS(ptr %inputs, ptr %own)
  %to_parent = call i64 @outply_distance_WORDS(ptr %inputs, ptr %parent)
  %to_grandparent = call i64 @outply_distance_WORDS(ptr %inputs, ptr %grandparent)
  %is_parent = icmp ult i64 %to_parent, %to_grandparent
  %ancestor = select i1 %is_parent, ptr %parent, ptr %grandparent
  %to_ancestor = call i64 @llvm.umin.i64(i64 %to_parent, i64 %to_grandparent)
  %is_own = icmp ult i64 %to_own, %to_ancestor
  %base = select i1 %is_own, ptr %own, ptr %ancestor
  %base_bits = load <WORDS x i64>, ptr %base, align 8
  %base_sum_at = getelementptr i64, ptr %base, i64 WORDS
  %base_sum = load <UNITS x i16>, ptr %base_sum_at, align 8
  %changed = xor <WORDS x i64> %bits, %base_bits
  store <WORDS x i64> %changed, ptr %left, align 64
  %has_changed = icmp ne <WORDS x i64> %changed, zeroinitializer
  %first_words = bitcast <WORDS x i1> %has_changed to iWORDS
  %is_same = icmp eq iWORDS %first_words, 0
  br i1 %is_same, label %output, label %update

; One loop takes the changes of all words, so that only its end is a branch to guess.
update:
  %words = phi iWORDS [ %first_words, %start ], [ %next_words, %update ]
  %sum = phi <UNITS x i16> [ %base_sum, %start ], [ %next_sum, %update ]
  %lowest_word = call iWORDS @llvm.cttz.iWORDS(iWORDS %words, i1 true)
  %wide_word = zext iWORDS %lowest_word to i512
  %word = trunc i512 %wide_word to i64
  %changes_at = getelementptr i64, ptr %left, i64 %word
  %changes = load i64, ptr %changes_at
  %bit = call i64 @llvm.cttz.i64(i64 %changes, i1 true)
  %less = sub i64 %changes, 1
  %rest = and i64 %changes, %less
  store i64 %rest, ptr %changes_at
  %is_done = icmp eq i64 %rest, 0
  %step = zext i1 %is_done to iWORDS
  %fewer = sub iWORDS %words, %step
  %next_words = and iWORDS %words, %fewer
  %now_at = getelementptr i64, ptr %inputs, i64 %word
  %now = load i64, ptr %now_at
  %shifted = lshr i64 %now, %bit
  %short = trunc i64 %shifted to i16
  %is_set = and i16 %short, 1
  %twice = shl i16 %is_set, 1
  %sign = sub i16 %twice, 1
  %one_sign = insertelement <UNITS x i16> poison, i16 %sign, i64 0
  %signs = shufflevector <UNITS x i16> %one_sign, <UNITS x i16> poison, <UNITS x i32> zeroinitializer
  %row_at = getelementptr [64 x [UNITS x i16]], ptr %rows, i64 %word, i64 %bit
  %row = load <UNITS x i16>, ptr %row_at, align 64
  %signed_row = mul <UNITS x i16> %row, %signs
  %next_sum = add <UNITS x i16> %sum, %signed_row
  %is_last = icmp eq iWORDS %next_words, 0
  br i1 %is_last, label %output, label %update

output:
  %total = phi <UNITS x i16> [ %base_sum, %start ], [ %next_sum, %update ]
  store <WORDS x i64> %bits, ptr %own, align 8
  %own_sum_at = getelementptr i64, ptr %own, i64 WORDS
  store <UNITS x i16> %total, ptr %own_sum_at, align 8
  %biases = load <UNITS x i16>, ptr %biases_at, align 64
  %biased = add <UNITS x i16> %total, %biases
  %floored = call <UNITS x i16> @llvm.smax.vUNITSi16(<UNITS x i16> %biased, <UNITS x i16> zeroinitializer)
  %clipped = call <UNITS x i16> @llvm.smin.vUNITSi16(<UNITS x i16> %floored, <UNITS x i16> splat (i16 255))
  ; A weight times a unit still fits 16 bits, so the square costs one multiply-add of pairs.
  %head = load <UNITS x i16>, ptr %head_at, align 64
  %weighted = mul <UNITS x i16> %clipped, %head
  %wide_weighted = sext <UNITS x i16> %weighted to <UNITS x i32>
  %wide_clipped = sext <UNITS x i16> %clipped to <UNITS x i32>
  %products = mul <UNITS x i32> %wide_weighted, %wide_clipped
  %result = call i32 @llvm.vector.reduce.add.vUNITSi32(<UNITS x i32> %products)
  %wide_result = sext i32 %result to i64
  ret i64 %wide_result
}

define internal i64 @outply_distance_WORDS(ptr %one_at, ptr %other_at) alwaysinline nounwind {
  %one = load <WORDS x i64>, ptr %one_at, align 8
  %other = load <WORDS x i64>, ptr %other_at, align 8
  %changed = xor <WORDS x i64> %one, %other
  %counts = call <WORDS x i64> @llvm.ctpop.vWORDSi64(<WORDS x i64> %changed)
  %count = call i64 @llvm.vector.reduce.add.vWORDSi64(<WORDS x i64> %counts)
  ret i64 %count
}
