; One layer of a network, 64 outputs at a time. weight_words.py gives the layout.
; A term is an input's place and its amount. The layer's outputs replace its inputs as terms: all of
; them from the last layer, and from another only those above 0.

%term = type { i64, double }

define internal i64 @outply_layer(ptr %layer, ptr %terms, i64 %count, i64 %wanted) noinline nounwind {
start:
  %sums = alloca [4096 x float], align 64
  %rows = load i64, ptr %layer
  %width_at = getelementptr i64, ptr %layer, i64 1
  %full_width = load i64, ptr %width_at
  %width = call i64 @llvm.umin.i64(i64 %full_width, i64 %wanted)
  %last_at = getelementptr i64, ptr %layer, i64 2
  %last = load i64, ptr %last_at
  %is_last = icmp ne i64 %last, 0
  %first_chunk = getelementptr i64, ptr %layer, i64 8
  %has_terms = icmp ne i64 %count, 0
  br label %chunk

chunk:
  %done = phi i64 [ 0, %start ], [ %next_done, %keep ]
  %biases_at = phi ptr [ %first_chunk, %start ], [ %next_chunk, %keep ]
  %biases = load <64 x float>, ptr %biases_at, align 64
  %weights = getelementptr <64 x float>, ptr %biases_at, i64 1
  br i1 %has_terms, label %add, label %keep

add:
  %index = phi i64 [ 0, %chunk ], [ %next_index, %add ]
  %sum = phi <64 x float> [ %biases, %chunk ], [ %next_sum, %add ]
  %place_at = getelementptr %term, ptr %terms, i64 %index, i32 0
  %amount_at = getelementptr %term, ptr %terms, i64 %index, i32 1
  %place = load i64, ptr %place_at
  %long_amount = load double, ptr %amount_at
  %amount = fptrunc double %long_amount to float
  %one = insertelement <64 x float> poison, float %amount, i64 0
  %amounts = shufflevector <64 x float> %one, <64 x float> poison, <64 x i32> zeroinitializer
  %known = call i64 @llvm.umin.i64(i64 %place, i64 %rows)
  %row_at = getelementptr <64 x float>, ptr %weights, i64 %known
  %row = load <64 x float>, ptr %row_at, align 64
  ; Not fused, so that every processor and the interpreter round alike.
  %product = fmul <64 x float> %row, %amounts
  %next_sum = fadd <64 x float> %sum, %product
  %next_index = add i64 %index, 1
  %has_more = icmp ult i64 %next_index, %count
  br i1 %has_more, label %add, label %keep

keep:
  %total = phi <64 x float> [ %biases, %chunk ], [ %next_sum, %add ]
  %total_at = getelementptr float, ptr %sums, i64 %done
  store <64 x float> %total, ptr %total_at, align 64
  %next_done = add i64 %done, 64
  %with_zeros = add i64 %rows, 1
  %next_chunk = getelementptr <64 x float>, ptr %weights, i64 %with_zeros
  %has_chunks = icmp ult i64 %next_done, %width
  br i1 %has_chunks, label %chunk, label %list

list:
  %unit = phi i64 [ 0, %keep ], [ %next_unit, %list ]
  %listed = phi i64 [ 0, %keep ], [ %next_listed, %list ]
  %output_at = getelementptr float, ptr %sums, i64 %unit
  %output = load float, ptr %output_at
  %long_output = fpext float %output to double
  %unit_at = getelementptr %term, ptr %terms, i64 %listed, i32 0
  %listed_at = getelementptr %term, ptr %terms, i64 %listed, i32 1
  store i64 %unit, ptr %unit_at
  store double %long_output, ptr %listed_at
  %is_active = fcmp ogt float %output, 0.0
  %is_kept = or i1 %is_active, %is_last
  %step = zext i1 %is_kept to i64
  %next_listed = add i64 %listed, %step
  %next_unit = add i64 %unit, 1
  %has_units = icmp ult i64 %next_unit, %width
  br i1 %has_units, label %list, label %end

end:
  ret i64 %next_listed
}
