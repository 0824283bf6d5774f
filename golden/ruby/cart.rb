# frozen_string_literal: true

require "json"

module Shop
  # What a customer has picked.
  class Cart
    # Adds up the lines.
    def total
      lines.sum { |line| cost(line) } + postage
    end

    def self.help
      <<~TEXT
        def example
        end
      TEXT
    end

    private def cost(line)
      line.quantity * line.price
    end

    def postage
      120
    end
  end
end

RSpec.describe Shop::Cart do
  it "starts empty" do
    expect(subject.total).to eq 120
  end
end
