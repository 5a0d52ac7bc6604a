from outply.games.connect4.strategy import Strategy
class ConnectFour(Strategy):
    def set_position(self, text):
        for c in text: self.play(int(c))
