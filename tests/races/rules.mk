# The variant "thread": native, under ThreadSanitizer.
CC_thread = gcc -pthread -fsanitize=thread
$(eval $(call compile_rules,thread))
$(OBJ)/thread/%.o: OPTIMIZE = -O1 -g
