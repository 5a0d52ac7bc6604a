"""Max^n (Luckhardt and Irani, 1986) and paranoid search (Sturtevant and Korf, 2000)."""
