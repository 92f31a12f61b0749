"""A live 20-joint skeleton and clinical joint angles from two ordinary cameras."""
