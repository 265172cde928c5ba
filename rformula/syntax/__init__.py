"""Text to trees and back: R's parser and deparser."""
